/// What the arena reads from a plugin's file without running it. It holds no pointers, and is
/// exported as [`Record::SYMBOL`]. Texts are UTF-8, padded with zeros.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct Record {
    pub magic: [u8; 8],
    pub revision: u32,
    pub flags: u32,
    pub game: [u8; 16],
    pub author: [u8; 256],
    pub crate_name: [u8; 128],
    pub reserved: [u8; 96],
}

impl Record {
    pub const SYMBOL: &'static str = "arena_plugin_record";
    pub const MAGIC: [u8; 8] = *b"arena-p\0";
    /// The flag of a build without optimisation.
    pub const DEBUG: u32 = 1;

    pub const fn new(game: &str, author: &str, crate_name: Option<&str>, debug: bool) -> Self {
        assert!(author.len() < 256, "the author's name is longer than 255 bytes; shorten it");
        Self {
            magic: Self::MAGIC,
            revision: super::REVISION,
            flags: if debug { Self::DEBUG } else { 0 },
            game: padded(game),
            author: padded(author),
            crate_name: match crate_name {
                Some(name) => padded(name),
                None => [0; 128],
            },
            reserved: [0; 96],
        }
    }
}

const fn padded<const N: usize>(text: &str) -> [u8; N] {
    let mut field = [0; N];
    let mut index = 0;
    while index < text.len() && index < N - 1 {
        field[index] = text.as_bytes()[index];
        index += 1;
    }
    field
}

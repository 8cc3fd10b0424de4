//! Looks three moves ahead. It takes a win, blocks the other's, and otherwise plays at random.

use plugin_api::custom::{List, Strategy};
use plugin_api::{Rng, export_strategy, view};

view! {
    struct View {
        /// Row after row from the bottom: 1 for your counter, -1 for the other's, and 0 for none.
        cells: List<i32, 42>,
    }
}

const DEPTH: u32 = 3;

#[derive(Default)]
struct Lookahead;

/// How a move turns out for `who`, which is 1 or -1. A win counts for more the sooner it comes.
fn value(mut cells: [i32; 42], column: i32, who: i32, depth: u32) -> Option<i32> {
    let row = (0..6).find(|row| cells[(7 * row + column) as usize] == 0)?;
    cells[(7 * row + column) as usize] = who;
    let is_own = |row: i32, column: i32| {
        (0..6).contains(&row) && (0..7).contains(&column) && cells[(7 * row + column) as usize] == who
    };
    let run =
        |up: i32, right: i32| (1..).take_while(|step| is_own(row + step * up, column + step * right)).count();
    if [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(up, right)| run(up, right) + run(-up, -right) >= 3)
    {
        return Some(depth as i32);
    }
    let replies = (0..7).filter(|_| depth > 1).filter_map(|reply| value(cells, reply, -who, depth - 1));
    Some(-replies.max().unwrap_or(0))
}

impl Strategy for Lookahead {
    type View = View;

    fn choose(&mut self, view: &View, legal: &[i32], rng: &mut Rng) -> i32 {
        let cells = std::array::from_fn(|cell| view.cells[cell]);
        let best = legal.iter().max_by_key(|&&column| (value(cells, column, 1, DEPTH), rng.next_u64()));
        best.copied().unwrap_or(legal[0])
    }
}

export_strategy!(Lookahead, game = "connect-four", author = "Arena");

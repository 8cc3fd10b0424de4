//! How much memory this process and its children may have between them. It reads `/proc` and `/sys`.

use std::fs;
use std::path::{Path, PathBuf};

/// The machine's memory, or less if a control group says so, as in a container or a Slurm job.
pub(crate) fn bytes() -> u64 {
    let machine = rustix::system::sysinfo();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    // A group that has no limit says `max`.
    let limits = limit_files(&groups).filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok());
    limits.fold(machine.totalram * u64::from(machine.mem_unit), u64::min)
}

/// The files with the limits of these groups and of those above them, in either version of control groups.
fn limit_files(groups: &str) -> impl Iterator<Item = PathBuf> {
    let own = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some(("/sys/fs/cgroup", group, "memory.max")),
        ("memory", group) => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    own.flat_map(|(root, group, file)| {
        Path::new(group).ancestors().map(move |group| Path::new(root).join(group).join(file))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_sought_in_each_group_up_to_the_root() {
        let expected = [
            "/sys/fs/cgroup/memory/job/memory.limit_in_bytes",
            "/sys/fs/cgroup/memory/memory.limit_in_bytes",
            "/sys/fs/cgroup/a/b/memory.max",
            "/sys/fs/cgroup/a/memory.max",
            "/sys/fs/cgroup/memory.max",
        ];
        assert!(limit_files("5:cpu,cpuacct:/job\n4:memory:/job\n0::/a/b\n").eq(expected.map(PathBuf::from)));
    }
}

//! How much more memory this process can take before the system refuses it or kills the host.

use std::fs::read_to_string;
use std::path::Path;

use super::machine::{self, number_after};

/// The address space that a thread takes with glibc: its stack, and a heap that is mapped twice
/// over to align it.
const THREAD_SPACE: f64 = 137e6;
/// Kept free under a limit on address space, for stacks, the allocator's gaps and the host.
const RESERVE: f64 = 4e6;
const USABLE_SHARE: f64 = 0.9;

/// A number of bytes, and the words that say in an error what bounds them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub bytes: f64,
    pub source: &'static str,
}

/// What the machine can give.
pub fn in_machine() -> Option<Room> {
    Some(Room { bytes: machine::memory()?, source: "this machine has" })
}

/// What the tightest control group leaves, at any depth above this process.
pub fn in_control_groups() -> Option<Room> {
    let membership = read_to_string("/proc/self/cgroup").ok()?;
    let bytes = left_by_groups(&membership, Path::new("/sys/fs/cgroup"))?;
    Some(Room { bytes, source: "the limit of the container or batch job leaves" })
}

/// What `ulimit -v` and `ulimit -d` leave to a job on `threads` threads.
pub fn in_address_space(threads: impl Fn() -> usize) -> Option<Room> {
    let unused = unused_address_space()? - (threads() - 1) as f64 * THREAD_SPACE;
    let bytes = (USABLE_SHARE * (unused - RESERVE)).max(0.0);
    Some(Room { bytes, source: "the limit on address space (ulimit) leaves" })
}

/// The most threads that take no more than a quarter of the address space that is left.
pub fn most_threads() -> usize {
    unused_address_space().map_or(usize::MAX, |bytes| 1 + (bytes / 4.0 / THREAD_SPACE) as usize)
}

#[cfg(target_os = "linux")]
fn unused_address_space() -> Option<f64> {
    use rustix::process::{Resource, getrlimit};
    let unused = |(resource, usage)| {
        let limit = getrlimit(resource).current? as f64;
        let kibibytes = number_after(&read_to_string("/proc/self/status").ok()?, usage)?;
        Some(limit - 1024.0 * kibibytes)
    };
    let limits = [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")];
    limits.into_iter().filter_map(unused).reduce(f64::min)
}

#[cfg(not(target_os = "linux"))]
fn unused_address_space() -> Option<f64> {
    None
}

/// `membership` has a line "id:controllers:path" for each hierarchy under `mount`.
fn left_by_groups(membership: &str, mount: &Path) -> Option<f64> {
    let left_by_hierarchy = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, files) = match controllers {
            "" => (mount.to_owned(), ["memory.max", "memory.current", ""]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_"])
            }
            _ => return None,
        };
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| left_by_group(&root.join(group), files)).reduce(f64::min)
    };
    membership.lines().filter_map(left_by_hierarchy).reduce(f64::min)
}

fn left_by_group(folder: &Path, [limit, usage, prefix]: [&str; 3]) -> Option<f64> {
    let read = |name: &str| read_to_string(folder.join(name)).unwrap_or_default();
    let limit: f64 = read(limit).trim().parse().ok()?;
    let usage: f64 = read(usage).trim().parse().unwrap_or(0.0);
    // Cached files count as used, but give way.
    let statistics = read("memory.stat");
    let cached = ["active_file ", "inactive_file "]
        .map(|name| number_after(&statistics, &format!("{prefix}{name}")).unwrap_or(0.0));
    Some((limit - usage + cached[0] + cached[1]).clamp(0.0, limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left(membership: &str, files: &[(&str, &str)]) -> Option<f64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        left_by_groups(membership, mount.path())
    }

    #[test]
    fn the_limit_of_a_batch_job_is_found_above_its_task() {
        let files = [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job_7/memory.max", "5000\n"),
            ("slurm/job_7/memory.current", "2000\n"),
            ("slurm/job_7/memory.stat", "anon 1200\ninactive_file 500\nactive_file 300\n"),
            ("slurm/job_7/step_0/memory.max", "max\n"),
            ("slurm/job_8/memory.max", "10\n"),
        ];
        assert_eq!(left("0::/slurm/job_7/step_0/task_0\n", &files), Some(3800.0));
        assert_eq!(left("0::/elsewhere\n", &files), None);
    }

    #[test]
    fn the_older_hierarchy_is_read_too() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "4000\n"),
            ("memory/job/memory.usage_in_bytes", "1500\n"),
            ("memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n"),
        ];
        assert_eq!(left("5:cpu,cpuacct:/\n4:memory:/job/step\n0::/\n", &files), Some(3000.0));
    }
}

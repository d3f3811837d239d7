//! A seeded mutation fuzzer for anything that parses bytes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use pcgm::internal::{Random, stream};
use rand::RngExt;
use rand::seq::IndexedRandom;

const QUICK_ROUNDS: u64 = 30_000;
const MOST_KEPT: usize = 500;
const LONGEST: usize = 1 << 14;
const PIECES: &[&[u8]] = &[
    b"0",
    b"-1",
    b"255",
    b"65536",
    b"49999999",
    b"2147483648",
    b"4294967296",
    b"1e308",
    b"nan",
    b"18446744073709551615",
    b"1.#INF",
    b"\n",
    b"\r",
    b" ",
    b"#",
    b"/",
    b"\\\n",
    b"\xEF\xBB\xBF",
    b"\0\0\0\0",
    b"\xFF\xFF\xFF\xFF",
    b"\xFF\xFF\xFF\x7F",
    b"\0\0\xC0\x7F",
    b" list uint ",
];

/// Calls `accepts(kind, bytes)` on mutations of the seeds, each of some kind. It panics on a fault,
/// and otherwise says whether the input was valid; some valid inputs become seeds in turn.
///
/// Runs a fixed number of rounds, or for `PCGM_FUZZ_SECONDS` if that is set.
pub fn fuzz<K: Clone>(mut seeds: Vec<(K, Vec<u8>)>, accepts: impl Fn(&K, &[u8]) -> bool) {
    let seconds = std::env::var("PCGM_FUZZ_SECONDS").ok().map(|text| text.parse::<f64>().unwrap());
    let (start, first_seeds) = (Instant::now(), seeds.len());
    let (mut rounds, mut accepted) = (0, 0);
    while seconds.map_or(rounds < QUICK_ROUNDS, |limit| start.elapsed().as_secs_f64() < limit) {
        let random = &mut stream(0, rounds);
        let choices = if random.random() { first_seeds } else { seeds.len() };
        let (kind, mut bytes) = seeds[random.random_range(0..choices)].clone();
        for _ in 0..1 << random.random_range(0..3) {
            mutate(&mut bytes, &seeds.choose(random).unwrap().1, random);
        }
        let Ok(valid) = catch_unwind(AssertUnwindSafe(|| accepts(&kind, &bytes))) else {
            panic!("round {rounds} failed on b\"{}\"", bytes.escape_ascii());
        };
        if valid && seeds.len() < MOST_KEPT {
            seeds.push((kind, bytes));
        } else if valid {
            seeds[random.random_range(first_seeds..MOST_KEPT)] = (kind, bytes);
        }
        (rounds, accepted) = (rounds + 1, accepted + u64::from(valid));
    }
    println!("{rounds} inputs, of which {accepted} were valid");
    assert!(0 < accepted && accepted < rounds, "the mutations must reach both outcomes");
}

fn mutate(bytes: &mut Vec<u8>, other: &[u8], random: &mut Random) {
    let span = |length: usize, random: &mut Random| {
        let (from, longest) = (random.random_range(0..=length), 1 << random.random_range(0..8));
        from..length.min(from + random.random_range(0..=longest))
    };
    let place = span(bytes.len(), random);
    let (at, piece) = (place.start, *PIECES.choose(random).unwrap());
    match random.random_range(0..8) {
        0 => {
            bytes[place].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.random_range(0..8))
        }
        1 => bytes[place].iter_mut().for_each(|byte| *byte = random.random()),
        2 => bytes[at..].iter_mut().zip(piece).for_each(|(byte, new)| *byte = *new),
        3 => drop(bytes.drain(place)),
        4 => drop(bytes.splice(at..at, other[span(other.len(), random)].iter().copied())),
        5 => drop(bytes.splice(at..at, bytes[place].repeat(random.random_range(1..4)))),
        6 => {
            let word = bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            bytes.splice(at..at + word, piece.iter().copied());
        }
        _ => bytes.truncate(at),
    }
    bytes.truncate(LONGEST);
}

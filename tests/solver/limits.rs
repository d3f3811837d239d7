use std::sync::{Arc, Mutex};

use pcgm::{Error, Matching, Options, Progress, StopReason, frank_wolfe, match_graphs};

use crate::reference::*;

#[test]
fn progress_rises_on_the_callers_thread_and_can_cancel() {
    let random = &mut random(0);
    let (a, b) = (cloud(200, 3, random), cloud(200, 3, random));
    let seen = Arc::new(Mutex::new(Vec::new()));
    let (record, caller) = (seen.clone(), std::thread::current().id());
    let progress = move |progress: Progress| {
        assert_eq!(std::thread::current().id(), caller);
        let mut seen = record.lock().unwrap();
        seen.push(progress.fraction);
        seen.iter().filter(|&&fraction| fraction > 0.0).count() < 3
    };
    let endless = Options { starts: Some(10_000_000), threads: Some(2), ..plain() };
    let found =
        match_graphs(&a, &b, &Options { progress: Some(Arc::new(progress)), ..endless }).unwrap();
    assert_eq!(found.stop_reason, StopReason::Cancelled);
    assert!(is_valid(&found.map, 200, Matching::Bijective));
    assert_close(found.energy, energy(&a, &b, &plain(), &found.map));
    assert!(seen.lock().unwrap().is_sorted());
}

#[test]
fn a_time_limit_gives_a_valid_map_that_is_no_worse_than_the_start() {
    let random = &mut random(1);
    for (n, m, matching) in
        [(150, 150, Matching::Auto), (100, 130, Matching::Auto), (130, 90, Matching::OneSided)]
    {
        let (a, b) = (cloud(n, 2, random), cloud(m, 2, random));
        let good =
            match_graphs(&a, &b, &Options { matching, starts: Some(40), ..plain() }).unwrap();
        let endless =
            Options { matching, starts: Some(10_000_000), time_limit: Some(0.3), ..plain() };
        let found = match_graphs(&a, &b, &Options { start: Some(good.map), ..endless }).unwrap();
        assert_eq!(found.stop_reason, StopReason::TimeLimit);
        assert!(is_valid(&found.map, m, matching) && found.energy <= good.energy);
    }
}

#[test]
fn a_stop_before_any_answer_says_so() {
    let a = cloud(100, 2, &mut random(2));
    let cancelled = plain();
    cancelled.cancel.cancel();
    assert_eq!(frank_wolfe(&a, &a, &cancelled), Err(Error::Stopped(StopReason::Cancelled)));
    let late = Options { time_limit: Some(0.0), ..plain() };
    assert_eq!(match_graphs(&a, &a, &late), Err(Error::Stopped(StopReason::TimeLimit)));
}

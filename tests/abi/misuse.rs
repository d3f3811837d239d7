//! Each mistake gives a status and a message, and the solver still works.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use pcgm::ffi::*;

use crate::header::exports;
use crate::host::*;

/// Calls each export with a null solver, and with null for each `[argument]` in turn.
macro_rules! try_nulls {
    ($solver:ident; $($export:ident($($argument:tt),*);)+) => {
        BTreeSet::from([$({
            let pointers = [false $(, stringify!($argument).starts_with('['))*];
            for victim in (0..pointers.len()).filter(|&at| at == 0 || pointers[at]) {
                let mut places = 0..;
                let mut is_victim = || places.next() == Some(victim);
                let solver = if is_victim() { null_mut() } else { $solver.0 };
                let status = unsafe { $export(solver $(, try_nulls!(@is_victim $argument))*) };
                fails(status, PCGM_INVALID, "is null");
                $solver.assert_works();
            }
            stringify!($export)
        }),+])
    };
    (@$is_victim:ident [$pointer:expr]) => {
        if $is_victim() { null_mut::<u8>() as _ } else { $pointer }
    };
    (@$is_victim:ident $other:expr) => {{
        $is_victim();
        $other
    }};
}

#[test]
fn every_export_refuses_null() {
    let (s, matrix) = (Solver::new(), dense(&[0.0; 3], 1, 3));
    let (mut field, mut ints, mut reals, mut text) = (blank_field(), [0; 2], [0.0; 2], [0; 32]);
    let (m, field, mut count) = (&raw const matrix, &raw mut field, 0);
    let (ints, reals, text) = (ints.as_mut_ptr(), reals.as_mut_ptr(), text.as_mut_ptr());
    let [seed, map, linear, stop] = [c"seed", c"map", c"linear", c"stop_reason"].map(CStr::as_ptr);
    let (count, bytes, no_shape, no_data) = (&raw mut count, text.cast(), null_mut(), null_mut());
    let mut lines = std::ptr::null();
    let mut tried = try_nulls! { s;
        pcgm_solver_cancel(); pcgm_solver_clear(); pcgm_solver_set_first_index(0);
        pcgm_solver_set_number([seed], 1.0); pcgm_solver_set_text([seed], [seed]);
        pcgm_solver_set_matrix([linear], [m]); pcgm_solver_set_linear([m]);
        pcgm_solver_reset_option([seed]); pcgm_solver_reset_options();
        pcgm_solver_borrow();
        pcgm_solver_keep_options(); pcgm_solver_get_bound(reals, reals, ints);
        pcgm_solver_set_affinities([m], [m]); pcgm_solver_set_costs([m]);
        pcgm_solver_set_quadratic([m], 1, 1); pcgm_solver_set_eigenvalues([m]);
        pcgm_solver_set_points([m], [m]); pcgm_solver_set_path([seed]);
        pcgm_solver_set_dimension(1); pcgm_solver_set_mesh(0, [m], m);
        pcgm_solver_set_shape(0, [std::ptr::dangling()]); pcgm_solver_get_shape(no_shape);
        pcgm_solver_set_pairs([m]); pcgm_solver_set_known([seed.cast()], 1);
        pcgm_solver_set_folder(seed); pcgm_solver_set_label(0, [seed], [seed], 0.0);
        pcgm_solver_add_input([seed]); pcgm_solver_take_notices([&raw mut lines]);
        pcgm_solver_set_template(0); pcgm_solver_set_landmarks(0, [m]);
        pcgm_solver_set_images([m]); pcgm_solver_transfer(); pcgm_solver_transfer_landmarks();
        pcgm_solver_set_transfer_files([seed], [seed], [seed], [seed]);
        pcgm_solver_read_landmarks([seed]); pcgm_solver_write_landmarks([seed], [m], seed);
        pcgm_solver_write_ply([seed], [m], m, m); pcgm_solver_creature(0);
        pcgm_solver_write_mesh([seed], [m], m, m, m, seed); pcgm_solver_use_match(0);
        pcgm_solver_set_vertex_map([m], [m], [m], 0); pcgm_solver_set_values([m], 1);
        pcgm_solver_carry(); pcgm_solver_carry_uv();
        pcgm_solver_set_progress(None, no_data);
        pcgm_solver_run([seed]); pcgm_solver_start([seed]); pcgm_solver_wait(0.0, [ints]);
        pcgm_solver_solve(); pcgm_solver_frank_wolfe(); pcgm_solver_concave_search();
        pcgm_solver_convexity_bound(1); pcgm_solver_solve_quadratic(); pcgm_solver_solve_qap();
        pcgm_solver_linear_assignment(); pcgm_solver_match_points(); pcgm_solver_align_scans();
        pcgm_solver_match_shapes(); pcgm_solver_gromov_wasserstein(); pcgm_solver_project([m], 0);
        pcgm_solver_set_coupling([m], [m], 1, 1); pcgm_solver_add_item([m], m);
        pcgm_solver_distance_matrix(); pcgm_solver_pair_distances();
        pcgm_solver_edit_distance(); pcgm_solver_common_subgraph(); pcgm_solver_add_labelled_item([m], m);
        pcgm_solver_match_many_graphs(); pcgm_solver_match_many_points(); pcgm_solver_align_many_scans();
        pcgm_solver_match_collection(); pcgm_solver_match_pairs(); pcgm_solver_missing_pairs();
        pcgm_solver_prepare_shape(); pcgm_solver_sample_kernel(); pcgm_solver_read_mesh([seed]);
        pcgm_solver_get_map([ints], 2); pcgm_solver_get_energy([reals]);
        pcgm_solver_get_stop_reason([ints]); pcgm_solver_field_count([count]);
        pcgm_solver_field_at(0, [field]); pcgm_solver_field([map], [field]);
        pcgm_solver_get_doubles([map], [reals], 2); pcgm_solver_get_ints([map], [ints], 2);
        pcgm_solver_get_text([stop], [text], 32); pcgm_solver_get_bytes([map], bytes, 32);
    };
    unsafe {
        fails(pcgm_solver_new(null_mut()), PCGM_INVALID, "solver is null");
        fails(pcgm_describe_option(0, null_mut()), PCGM_INVALID, "option is null");
        ok(pcgm_solver_free(null_mut()));
        ok(pcgm_shape_free(null_mut()));
        assert_eq!(CStr::from_ptr(pcgm_version()).to_str(), Ok(env!("CARGO_PKG_VERSION")));
        assert_eq!(CStr::from_ptr(pcgm_status_name(-1)), c"unknown");
    }
    assert_eq!(pcgm_option_count(), pcgm::internal::OPTIONS.len());
    tried.extend(["pcgm_solver_new", "pcgm_describe_option", "pcgm_solver_free"]);
    tried.extend(["pcgm_shape_free", "pcgm_version", "pcgm_status_name", "pcgm_option_count"]);
    tried.insert("pcgm_last_error");
    assert_eq!(tried, exports());
}

#[test]
fn every_matrix_argument_refuses_a_broken_view() {
    let (solver, values, offsets) = (Solver::new(), [0.0; 9], [0i32, 1, 2, 3, -1, 9, 9, 9, 9]);
    let (s, at) = (solver.0, |at: usize| offsets[at..].as_ptr().cast());
    let set_option =
        |name: &CStr, m: &pcgm_matrix| unsafe { pcgm_solver_set_matrix(s, name.as_ptr(), m) };
    let (good, file) = (dense(&values, 3, 3), c"no such folder/a.ply".as_ptr());
    type Setter<'a> = &'a dyn Fn(&pcgm_matrix) -> pcgm_status;
    let setters: [(usize, Setter); 14] = [
        (3, &|m| unsafe { pcgm_solver_set_affinities(s, m, &good) }),
        (3, &|m| unsafe { pcgm_solver_set_affinities(s, &good, m) }),
        (3, &|m| unsafe { pcgm_solver_set_costs(s, m) }),
        (3, &|m| unsafe { pcgm_solver_set_quadratic(s, m, 1, 3) }),
        (1, &|m| unsafe { pcgm_solver_set_eigenvalues(s, m) }),
        (3, &|m| unsafe { pcgm_solver_set_points(s, m, &good) }),
        (3, &|m| unsafe { pcgm_solver_set_points(s, &good, m) }),
        (3, &|m| unsafe { pcgm_solver_set_mesh(s, 0, m, null()) }),
        (3, &|m| unsafe { pcgm_solver_set_mesh(s, 0, &good, m) }),
        (3, &|m| unsafe { pcgm_solver_write_ply(s, file, &good, null(), m) }),
        (2, &|m| unsafe { pcgm_solver_set_pairs(s, m) }),
        (3, &|m| unsafe { pcgm_solver_set_linear(s, m) }),
        (2, &|m| set_option(c"fixed", m)),
        (1, &|m| set_option(c"start", m)),
    ];
    for (cols, set) in setters {
        let good = pcgm_matrix { cols, ..good };
        let (layout, stored) = (PCGM_COMPRESSED_ROWS, 3);
        let sparse = pcgm_matrix { layout, stored, offsets: at(0), indices: at(5), ..good };
        let broken = [
            (pcgm_matrix { struct_size: 8, ..good }, PCGM_INVALID, "struct_size is 8"),
            (pcgm_matrix { data: null(), ..good }, PCGM_INVALID, "is null"),
            (pcgm_matrix { data: good.data.wrapping_byte_add(1), ..good }, PCGM_INVALID, "aligned"),
            (pcgm_matrix { r#type: 99, ..good }, PCGM_INVALID, "unknown type 99"),
            (pcgm_matrix { layout: -1, ..good }, PCGM_INVALID, "unknown layout -1"),
            (pcgm_matrix { row_stride: isize::MIN, ..good }, PCGM_INVALID, "any memory"),
            (pcgm_matrix { rows: usize::MAX, ..good }, PCGM_OUT_OF_MEMORY, "needs"),
            (pcgm_matrix { rows: 1 << 61, ..good }, PCGM_OUT_OF_MEMORY, "needs"),
            (sparse, PCGM_INVALID, "holds the index 9"),
            (pcgm_matrix { offsets: at(3), ..sparse }, PCGM_INVALID, "offsets 3 and -1"),
            (pcgm_matrix { offsets: at(5), ..sparse }, PCGM_INVALID, "offsets 9 and 9"),
            (pcgm_matrix { offsets: null(), ..sparse }, PCGM_INVALID, "is null"),
            (pcgm_matrix { indices: null(), ..sparse }, PCGM_INVALID, "is null"),
            (pcgm_matrix { index_type: 99, ..sparse }, PCGM_INVALID, "unknown type 99"),
            (pcgm_matrix { stored: usize::MAX, ..sparse }, PCGM_OUT_OF_MEMORY, "needs"),
        ];
        for (matrix, status, words) in broken {
            fails(set(&matrix), status, words);
            solver.assert_works();
        }
    }
}

#[test]
fn an_oversized_input_is_refused_unread() {
    let solver = Solver::new();
    let unreadable = |rows, cols| pcgm_matrix { data: 8 as _, ..dense(&[], rows, cols) };
    let (s, large) = (solver.0, unreadable(1000, 1000));
    unsafe {
        ok(pcgm_solver_set_number(s, c"memory_limit".as_ptr(), 1e6));
        fails(
            pcgm_solver_set_affinities(s, &unreadable(2, 2), &large),
            PCGM_OUT_OF_MEMORY,
            "16.0 MB",
        );
        fails(pcgm_solver_set_linear(s, &large), PCGM_OUT_OF_MEMORY, "memory_limit is 1.0 MB");
        fails(pcgm_solver_set_known(s, 8 as _, usize::MAX), PCGM_OUT_OF_MEMORY, "needs");
        fails(pcgm_solver_creature(s, usize::MAX), PCGM_OUT_OF_MEMORY, "needs");
        fails(pcgm_solver_set_costs(s, &unreadable(usize::MAX, 0)), PCGM_TOO_LARGE, "limit");
    }
    solver.assert_works();
}

#[test]
fn the_solvers_copy_counts_against_the_memory_limit() {
    let graph = distances(200, 0);
    let fits = |limit: f64| {
        let options = pcgm::Options { memory_limit: Some(limit), ..Default::default() };
        pcgm::frank_wolfe(&graph, &graph, &options).is_ok()
    };
    let alone = (1..).map(|step| 1e4 * f64::from(step)).find(|&limit| fits(limit)).unwrap();
    let solver = Solver::new();
    solver.set_graphs(&graph, &graph);
    for (copy, status) in [(0.0, PCGM_OUT_OF_MEMORY), (16.0 * 200.0 * 200.0, PCGM_OK)] {
        ok(unsafe { pcgm_solver_set_number(solver.0, c"memory_limit".as_ptr(), alone + copy) });
        assert_eq!(unsafe { pcgm_solver_frank_wolfe(solver.0) }, status);
    }
}

#[test]
fn calls_out_of_order() {
    let (solver, mut out, point) = (Solver::new(), 0, dense(&[0.0; 3], 1, 3));
    let (s, name) = (solver.0, c"a".as_ptr());
    let early = |status, words| fails(status, PCGM_OUT_OF_ORDER, words);
    unsafe {
        early(pcgm_solver_get_map(s, &mut out, 1), "no result");
        early(pcgm_solver_solve(s), "needs affinities");
        early(pcgm_solver_wait(s, 0.0, &mut out), "no started job");
        early(pcgm_solver_set_mesh(s, usize::MAX, &point, null()), "slot");
        early(pcgm_solver_set_label(s, 0, name, name, 0.0), "no mesh");
        ok(pcgm_solver_set_mesh(s, PCGM_SOURCE, &point, null()));
        early(pcgm_solver_match_shapes(s), "two shapes");
        ok(pcgm_solver_cancel(s));
        solver.assert_works();
        early(pcgm_solver_get_shape(s, &mut null_mut()), "prepare_shape");
        early(pcgm_solver_frank_wolfe(s), "needs affinities");
        early(pcgm_solver_get_map(s, &mut out, 1), "the last failed");
    }
    solver.assert_works();
}

#[test]
fn short_buffers_stay_untouched() {
    let solver = Solver::new();
    solver.assert_works();
    let (s, mut int, mut real, mut text) = (solver.0, 7, 7.0, [7 as c_char; 9]);
    let short = |status, words| fails(status, PCGM_SHORT_BUFFER, words);
    unsafe {
        short(pcgm_solver_get_map(s, &mut int, 1), "map needs 2");
        short(pcgm_solver_get_ints(s, c"map".as_ptr(), null_mut(), 0), "map needs 2");
        short(pcgm_solver_get_doubles(s, c"map".as_ptr(), &mut real, 1), "map needs 2");
        short(pcgm_solver_get_text(s, c"stop_reason".as_ptr(), text.as_mut_ptr(), 9), "needs 10");
    }
    assert_eq!((int, real, text, solver.map()), (7, 7.0, [7; 9], vec![1, 0]));
}

#[test]
fn unknown_names_and_values() {
    let (solver, mut field, mut out) = (Solver::new(), blank_field(), 0);
    solver.assert_works();
    let (s, invalid) = (solver.0, |status, words| fails(status, PCGM_INVALID, words));
    let long = std::ffi::CString::new("é".repeat(5000)).unwrap();
    unsafe {
        invalid(pcgm_solver_field(s, c"mop".as_ptr(), &mut field), "only map, energy");
        invalid(pcgm_solver_field_at(s, usize::MAX, &mut field), "of 9 fields");
        invalid(pcgm_solver_field_at(s, 0, &mut pcgm_field { struct_size: 0, ..field }), "size");
        invalid(pcgm_solver_get_ints(s, c"energy".as_ptr(), &mut out, 1), "neither");
        invalid(pcgm_solver_get_text(s, c"map".as_ptr(), null_mut(), 0), "not text");
        invalid(pcgm_solver_set_number(s, c"sead".as_ptr(), 1.0), "unknown option \"sead\"");
        invalid(pcgm_solver_set_number(s, long.as_ptr(), 1.0), "unknown option");
        invalid(pcgm_solver_set_number(s, c"\xff".as_ptr(), 1.0), "not UTF-8");
        invalid(pcgm_solver_set_number(s, c"starts".as_ptr(), f64::NAN), "starts is NaN");
        invalid(pcgm_solver_set_text(s, c"matching".as_ptr(), c"any".as_ptr()), "one of auto");
        invalid(pcgm_solver_set_first_index(s, 2), "0 or 1");
        invalid(pcgm_solver_wait(s, f64::NAN, &mut out), "seconds is NaN");
        invalid(pcgm_solver_run(s, c"match".as_ptr()), "the jobs are match_graphs");
    }
    solver.assert_works();
}

#[test]
fn carrying_points_along_a_match_refuses_an_option_that_it_does_not_read() {
    let solver = Solver::new();
    let corners = distances(3, 0);
    unsafe {
        for slot in 0..2 {
            ok(pcgm_solver_set_mesh(solver.0, slot, &view(&corners), null()));
        }
        ok(pcgm_solver_set_number(solver.0, c"samples".as_ptr(), 5.0));
        let refusal = "transfer does not read the option samples";
        fails(pcgm_solver_transfer(solver.0), PCGM_INVALID, refusal);
    }
}

#[test]
fn an_option_must_serve_the_next_job_unless_it_has_served_one_or_is_kept() {
    let solver = Solver::new();
    let (s, set) = (solver.0, |name: &CStr| unsafe {
        ok(pcgm_solver_set_number(solver.0, name.as_ptr(), 5.0))
    });
    solver.set_graphs(&distances(6, 0), &distances(6, 1));
    unsafe {
        set(c"starts");
        fails(pcgm_solver_frank_wolfe(s), PCGM_INVALID, "does not read the option starts");
        ok(pcgm_solver_solve(s));
        ok(pcgm_solver_frank_wolfe(s));
        set(c"draws");
        fails(pcgm_solver_solve(s), PCGM_INVALID, "it is for convexity_bound");
        ok(pcgm_solver_keep_options(s));
        ok(pcgm_solver_solve(s));
        let (mut bound, mut logarithm, mut concave) = (1.0, 0.0, 0);
        fails(pcgm_solver_get_bound(s, &mut bound, null_mut(), null_mut()), PCGM_INVALID, "bound");
        ok(pcgm_solver_convexity_bound(s, 1));
        ok(pcgm_solver_get_bound(s, &mut bound, &mut logarithm, &mut concave));
        // Theorem 1: the energy of two Euclidean distance matrices is concave.
        assert_eq!((bound, logarithm, concave), (0.0, f64::NEG_INFINITY, 1));
    }
}

#[test]
fn point_sets_whose_sizes_differ_by_more_than_a_double_holds_break_nothing() {
    let points = |size: f64| Vec::from_iter((0..24).map(|k| size * f64::from(k * k % 17)));
    for matching in [c"partial", c"bijective", c"one_sided"] {
        for [here, there] in [[1e300, 1e-300], [1e-300, 1e300], [1.0, 5e-324]] {
            let (solver, x, y) = (Solver::new(), points(here), points(there));
            unsafe {
                ok(pcgm_solver_set_text(solver.0, c"matching".as_ptr(), matching.as_ptr()));
                ok(pcgm_solver_set_text(solver.0, c"scale".as_ptr(), c"keep".as_ptr()));
                ok(pcgm_solver_set_points(solver.0, &dense(&x, 12, 2), &dense(&y, 12, 2)));
                let status = pcgm_solver_match_points(solver.0);
                assert!(matches!(status, PCGM_OK | PCGM_INVALID), "{}", last_error());
            }
        }
    }
}

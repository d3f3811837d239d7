use pcgm::internal::{OPTIONS, OptionKind};
use pcgm::{Matching, OptionValue, Options};

fn text(text: &str) -> OptionValue {
    OptionValue::Text(text.into())
}

#[test]
fn options_are_set_and_reset_by_name() {
    let mut options = Options::default();
    options.set("matching", text("one_sided")).unwrap();
    options.set("starts", OptionValue::Number(12.0)).unwrap();
    options.set("seed", text("18446744073709551615")).unwrap();
    assert_eq!(
        (options.matching, options.starts, options.seed),
        (Matching::OneSided, Some(12), u64::MAX)
    );
    options.set("starts", OptionValue::Default).unwrap();
    assert_eq!(options.starts, None);
}

#[test]
fn a_wrong_name_or_value_is_named_and_changes_nothing() {
    let mut options = Options { starts: Some(3), ..Options::default() };
    for (name, value, words) in [
        ("strats", OptionValue::Number(1.0), "unknown option \"strats\""),
        ("starts", OptionValue::Number(2.5), "starts is 2.5"),
        ("starts", OptionValue::Number(0.0), "at least 1"),
        ("time_limit", OptionValue::Number(f64::NAN), "time_limit is NaN"),
        ("energy", text("E2"), "one of distortion, correlation"),
    ] {
        let error = options.set(name, value).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!((options.starts, options.time_limit), (Some(3), None));
    }
}

#[test]
fn every_listed_choice_is_accepted() {
    for spec in OPTIONS {
        if let OptionKind::Choice(_, names) = spec.kind {
            assert!(names.iter().all(|name| Options::default().set(spec.name, text(name)).is_ok()));
        }
    }
}

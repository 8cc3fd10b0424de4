//! Finds where kept results differ from the same run, played again. It is pure.

use serde_json::Value;

use crate::text::{listed, printable};
use crate::tournament::{Results, Run};

/// The cause of the first difference, if there is one. `impure` are the entries that the kept run marked so.
pub fn discrepancy(kept: &Results, impure: &[String], again: &Run) -> Option<String> {
    let fresh = &again.results;
    if let Some(culprit) = again.culprits.first() {
        return Some(format!("{} no longer plays the same: {}", culprit.entry.name, culprit.reason));
    }
    // Which shipped strategies there are to be like depends on how the arena was built.
    let comparable = |results: &Results| {
        serde_json::to_value(Results { alike: Vec::new(), ..results.clone() }).unwrap_or_default()
    };
    let difference = first_difference(&comparable(kept), &comparable(fresh), "")?;
    let changed = fresh.entries.iter().zip(&kept.entries).enumerate().filter(|&(index, (now, then))| {
        let faults = |results: &Results| results.tallies.entries.get(index).map(|counts| counts.faults);
        now.behaviour != then.behaviour
            || impure.contains(&now.name)
            || again.impure.contains(&now.name)
            || faults(fresh) != faults(kept)
    });
    let changed: Vec<&str> = changed.map(|(_, (entry, _))| entry.name.as_str()).collect();
    Some(match (kept.tallies == fresh.tallies, &changed[..]) {
        (true, _) => format!("the games come out the same, so results.json was changed: {difference}"),
        (false, []) => format!(
            "either results.json was changed, or an entry plays differently now and then: {difference}"
        ),
        (false, names) => format!("{} no longer plays the same: {difference}", listed(names, "or")),
    })
}

fn first_difference(kept: &Value, fresh: &Value, place: &str) -> Option<String> {
    match (kept, fresh) {
        _ if kept == fresh => None,
        (Value::Object(kept), Value::Object(fresh)) => {
            // A score says more than the counts that it follows from.
            let names = ["standings", "name", "score"].into_iter().chain(fresh.keys().map(String::as_str));
            names.into_iter().find_map(|name| {
                first_difference(
                    kept.get(name).unwrap_or(&Value::Null),
                    fresh.get(name)?,
                    &format!("{place} {name}"),
                )
            })
        }
        (Value::Array(kept), Value::Array(fresh)) if kept.len() == fresh.len() => {
            kept.iter().zip(fresh).enumerate().find_map(|(index, (kept, fresh))| {
                first_difference(
                    kept,
                    fresh,
                    &format!("{place} {}", fresh["name"].as_str().map_or(index.to_string(), str::to_owned)),
                )
            })
        }
        _ => Some(format!(
            "under{place}, it has {}, and the games give {}",
            printable(&kept.to_string(), 60),
            printable(&fresh.to_string(), 60)
        )),
    }
}

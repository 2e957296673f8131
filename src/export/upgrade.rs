//! Brings an export of format 1 to the current format.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::walk::{Visitor, Walk};
use super::{Export, FORMAT, FieldRole, Inductive};

/// The numeral that stood for a limit in the text of a bound.
const LIMIT: &str = "987654321";

pub(super) fn from_format_1(mut json: Json) -> serde_json::Result<Export> {
    for statement in items(&mut json, "/statements") {
        let claims = statement.get("claims").cloned().unwrap_or_default();
        if let Some(recipe) = statement.pointer_mut("/lemma/recipe") {
            for (index, signature) in items(recipe, "/claims").enumerate() {
                upgrade_signature(signature, &claims[index]);
            }
            let plans = json!([only_plan(recipe)]);
            set(recipe, "plans", plans);
        }
    }
    let mut export = Export::deserialize(json)?;
    export.format = FORMAT;
    export.definitions.walk(&mut SoleFields);
    export.statements.walk(&mut SoleFields);
    Ok(export)
}

/// What is damaged is passed over here, and reported when the result is read.
fn items<'j>(json: &'j mut Json, pointer: &str) -> impl Iterator<Item = &'j mut Json> + use<'j> {
    let array = json.pointer_mut(pointer).and_then(Json::as_array_mut);
    array.into_iter().flatten()
}

fn set(object: &mut Json, key: &str, value: Json) {
    if let Some(object) = object.as_object_mut() {
        object.insert(key.into(), value);
    }
}

/// Format 1 names a binder's variable, and numbers slots among the signature's own variables.
fn upgrade_signature(signature: &mut Json, claim: &Json) {
    let variables = claim["variables"].as_array().into_iter().flatten();
    let mut variables = variables.enumerate();
    let mut positions = Vec::new();
    for binder in items(signature, "/binders") {
        if binder["source"].is_string() {
            let found = variables.find(|(_, variable)| variable["name"] == binder["source"]);
            // A position that no claim has makes the lemma fail with a reason, as it always did.
            let position = found.map_or(usize::MAX, |(position, _)| position);
            positions.push(position);
            set(binder, "position", position.into());
        }
        for pointer in ["/sizeBounds", "/interval"] {
            for bound in items(binder, pointer) {
                *bound = bound.as_str().unwrap_or_default().split(LIMIT).collect();
            }
        }
    }
    for slot in items(signature, "/slots") {
        if let Some(index) = slot["variable"].as_u64() {
            set(slot, "variable", json!(positions.get(index as usize)));
        }
    }
}

/// Format 1 knows one way to prove a lemma, and lists what that needs in the recipe itself.
fn only_plan(recipe: &Json) -> Json {
    let list = |key: &str| recipe[key].as_array().into_iter().flatten();
    let about = |name: &Json, template, folder, suffix: Option<&str>, needs: usize| {
        let label = name.as_str().and_then(|name| name.rsplit('.').next());
        json!({ "template": template, "folder": folder, "label": label, "subject": name,
            "suffix": suffix, "needs": needs, "values": {} })
    };
    let equalities = list("derive").enumerate();
    let mut shared: Vec<_> = equalities
        .map(|(needs, ty)| about(ty, "equality", "Equality", None, needs))
        .collect();
    let derived = shared.len();
    shared.extend(list("games").map(|own| about(own, "bridge", "Bridges", Some("_iff"), derived)));
    for table in list("tables") {
        let is_game = table["isGame"] == true;
        shared.push(json!({
            "template": "lookup", "folder": "Tables", "label": table["label"],
            "subject": table["text"], "suffix": "_table", "table": table,
            "needs": if is_game { derived } else { shared.len() }, "values": { "is_game": is_game },
        }));
    }
    json!({
        "proves": "decide_finite", "refutes": "refute_at", "noRange": recipe["noRange"],
        "imports": recipe["imports"], "importAll": recipe["importAll"], "privates": [],
        "rules": recipe["rules"], "shared": shared,
    })
}

/// Format 1 does not say which structures are their only field, so the fields have to tell.
struct SoleFields;

impl Visitor for SoleFields {
    fn inductive(&mut self, inductive: &mut Inductive) {
        inductive.sole_field = inductive.only_data_field();
    }
}

impl Inductive {
    /// The field that could stand for the whole value, if there is one.
    pub(super) fn only_data_field(&self) -> Option<usize> {
        let [only] = self.constructors.as_slice() else {
            return None;
        };
        let roles = only.fields.iter().map(|field| field.role).enumerate();
        let data: Vec<_> = roles.filter(|(_, role)| role.is_data()).collect();
        match data[..] {
            [(position, FieldRole::Data)] => Some(position),
            _ => None,
        }
    }
}

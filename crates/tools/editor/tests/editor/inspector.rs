//! Reading and changing fields of every kind.

use egui::{Key, vec2};
use quadrille_draw_list::Color;
use quadrille_space::{Position, Rotation, Size};

use crate::game::*;
use crate::person::Person;

#[test]
fn typed_number_changes_the_world_and_undo_and_redo_follow() {
    let mut person = Person::new();
    let before = person.checksum();
    person.click("hero");
    person.enter("health.current", "7.5");
    assert_eq!(person.get::<Health>("/hero").current, 7.5);
    let after = person.checksum();
    person.command(Key::Z);
    assert_eq!(person.checksum(), before);
    person.click("Redo");
    assert_eq!(person.checksum(), after);
}

#[test]
fn bad_value_is_refused_in_place_and_changes_nothing() {
    let mut person = Person::new();
    let before = person.checksum();
    person.click("hero");
    for (field, text, complaint) in [
        (
            "health.max",
            "256",
            "`256` is not a whole number from 0 to 255",
        ),
        ("health.max", "-1", "`-1` is not a whole number"),
        ("health.current", "lots", "`lots` is not a number"),
        ("health.current", "1e99", "1e99"),
        ("color", "reddish", "reddish"),
        ("name", "bat", "is there already"),
        ("name", "a/b", "cannot be a name"),
        ("parent", "/hero/hat", "its own ancestor"),
        ("parent", "/nowhere", "there is no entity at `/nowhere`"),
    ] {
        person.enter(field, text);
        person.reads(complaint);
        assert_eq!(person.checksum(), before, "{field} = {text}");
    }
    assert!(!person.sees("● unsaved"));
}

#[test]
fn escape_drops_what_was_typed_and_tab_keeps_it() {
    let mut person = Person::new();
    person.click("hero");
    person.click("position.x");
    person.write("5");
    person.press(Key::Escape);
    assert_eq!(person.get::<Position>("/hero").0.x, 100.0);
    person.click("position.x");
    person.write("5");
    person.press(Key::Tab);
    person.write("6");
    person.click("bat");
    assert_eq!(*person.get::<Position>("/hero"), Position::new(5.0, 6.0));
    assert_eq!(*person.get::<Position>("/bat"), Position::new(400.0, 300.0));
}

#[test]
fn typing_outlasts_a_game_that_keeps_changing_the_value() {
    let mut person = Person::new();
    person.click("bat");
    person.click("Play");
    person.click("position.x");
    person.write("-9");
    person.write("00");
    person.press(Key::Enter);
    assert!((-900.0..-890.0).contains(&person.get::<Position>("/bat").0.x));
}

#[test]
fn dragging_a_number_is_one_step_to_undo() {
    let mut person = Person::new();
    person.click("hero");
    let field = person.place_of("size.x").center();
    person.drag(field, field + vec2(40.0, 0.0));
    assert_eq!(*person.get::<Size>("/hero"), Size::new(120.0, 60.0));
    person.click("Undo");
    assert_eq!(*person.get::<Size>("/hero"), Size::new(80.0, 60.0));
}

#[test]
fn text_switch_colour_and_variant_are_edited() {
    let mut person = Person::new();
    person.click("hero");
    person.enter("color", "teal");
    assert_eq!(*person.get::<Color>("/hero"), Color::rgb(0, 128, 128));
    person.click("sage");
    person.enter("mind.motto", "know thyself");
    person.click("mind.awake");
    person.click("mind.mood");
    person.click("angry");
    person.enter("mind.mood.angry.heat", "3");
    person.enter("mind.mood.angry.at", "../bat");
    let (mind, at) = (person.get::<Mind>("/sage"), person.find("/bat").unwrap());
    assert_eq!((&*mind.motto, mind.awake), ("know thyself", true));
    assert_eq!(mind.mood, Mood::Angry { at, heat: 3.0 });
}

#[test]
fn link_is_cleared_set_by_a_drop_and_followed() {
    let mut person = Person::new();
    person.click("sage");
    person.click("Has mind.friend");
    assert_eq!(person.get::<Mind>("/sage").friend, None);
    person.click("Has mind.friend");
    person.drag(
        person.place_of("bat").center(),
        person.place_of("mind.friend").center(),
    );
    assert_eq!(person.get::<Mind>("/sage").friend, person.find("/bat"));
    person.click("Select /bat");
    assert_eq!(person.editor().selected(), person.find("/bat"));
}

#[test]
fn list_and_map_grow_shrink_and_change() {
    let mut person = Person::new();
    person.click("sage");
    person.click("Add to mind.lucky");
    person.enter("mind.lucky.2", "-7");
    person.click("Remove mind.lucky.0");
    person.click("Add to mind.owes");
    person.enter("mind.owes.key0.key", "bat");
    person.reads("is taken");
    person.enter("mind.owes.key0.key", "hero");
    person.enter("mind.owes.hero", "9");
    person.click("Remove mind.owes.bat");
    let mind = person.get::<Mind>("/sage");
    assert_eq!(mind.lucky, [2, -7]);
    assert_eq!(Vec::from_iter(mind.owes.clone()), [("hero".to_owned(), 9)]);
}

#[test]
fn long_list_is_shown_a_page_at_a_time() {
    let mut person = Person::with(Some(LEVEL), |game| {
        (game.world_mut().query::<&mut Mind>())
            .for_each(|mind| mind.lucky = Vec::from_iter(0..5000));
    });
    person.click("sage");
    assert!(person.sees("mind.lucky.15") && !person.sees("mind.lucky.16"));
    person.click("Last page of mind.lucky");
    person.enter("mind.lucky.4999", "1");
    assert_eq!(person.get::<Mind>("/sage").lucky[4998..], [4998, 1]);
}

#[test]
fn component_is_added_by_name_and_removed() {
    let mut person = Person::new();
    person.click("hero");
    person.click("Add component");
    person.write("rotat");
    person.press(Key::Enter);
    assert_eq!(*person.get::<Rotation>("/hero"), Rotation(0.0));
    person.click("Remove health");
    let hero = person.find("/hero").unwrap();
    assert!(!person.game().world().has::<Health>(hero));
}

#[test]
fn resource_is_edited() {
    let mut person = Person::new();
    person.click("Resources");
    person.click("score");
    person.click_at(
        person.place_of("Field score").right_center() + vec2(30.0, 0.0),
        egui::PointerButton::Primary,
    );
    person.write("40");
    person.press(Key::Enter);
    assert_eq!(person.game().world().resource::<Score>().unwrap().0, 40);
}

#[test]
fn every_type_of_the_engine_can_be_shown_and_looking_changes_nothing() {
    let mut person = Person::new();
    let hat = person.find("/hero/hat").unwrap();
    person.click("Expand hero");
    person.click("hat");
    let mut editing = quadrille_edit::Editing::new();
    for ty in quadrille_edit::addable_components(person.game().world()) {
        let add = quadrille_edit::Edit::Add(quadrille_edit::EditTarget::Component(hat, ty));
        if editing.apply(person.game(), add).is_ok() {
            let before = person.checksum();
            person.wait(1);
            person.reads(&format!("Field {}", quadrille_edit::short_name(ty.name())));
            assert_eq!(person.checksum(), before, "{ty:?}");
            editing.undo(person.game());
        }
    }
}

#[test]
fn click_on_a_fields_label_folds_what_is_below_it() {
    let mut person = Person::new();
    person.click("sage");
    assert!(person.sees("mind.lucky.0"));
    person.click("Field mind.lucky");
    assert!(!person.sees("mind.lucky.0") && person.sees("mind.motto"));
    person.click("Field mind.lucky");
    assert!(person.sees("mind.lucky.0"));
}

#[derive(
    Clone, Debug, Default, quadrille_ecs::serde::Serialize, quadrille_ecs::serde::Deserialize,
)]
#[serde(crate = "quadrille_ecs::serde")]
struct Plain {
    depth: u8,
}

#[derive(
    Clone,
    Debug,
    Default,
    PartialEq,
    quadrille_ecs::serde::Serialize,
    quadrille_ecs::serde::Deserialize,
)]
#[serde(crate = "quadrille_ecs::serde")]
enum Fuel {
    #[default]
    Oil,
    Wax,
    Gas(u8),
}

#[quadrille_ecs::data]
#[derive(PartialEq)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Beam {
    Off,
    Cone { rays: u8 },
}

#[quadrille_ecs::component]
struct Torch {
    /// How far it shines.
    #[schema(range = 0.0..=1.0)]
    power: f32,
    #[schema(range = 1..=6)]
    cells: u8,
    #[schema(angle)]
    aim: f32,
    beam: Beam,
    plain: Plain,
    fuel: Fuel,
    #[schema(asset = "sound")]
    hum: String,
}

fn with_torch() -> Person {
    let mut person = Person::new();
    person.click("bat");
    person.click("Add component");
    person.write("torch");
    person.press(Key::Enter);
    person
}

#[test]
fn numbers_keep_to_their_range_and_angles_are_typed_in_degrees() {
    let mut person = with_torch();
    assert_eq!(person.get::<Torch>("/bat").cells, 1);
    person.enter("torch.power", "7");
    person.enter("torch.cells", "200");
    person.enter("torch.aim", "90");
    let torch = person.get::<Torch>("/bat");
    assert_eq!((torch.power, torch.cells), (1.0, 6));
    assert_eq!(torch.aim, std::f32::consts::FRAC_PI_2);
}

#[test]
fn tagged_enum_and_type_with_no_schema_are_edited_by_field() {
    let mut person = with_torch();
    person.click("torch.beam");
    person.click("cone");
    person.enter("torch.beam.rays", "5");
    person.enter("torch.plain.depth", "3");
    let torch = person.get::<Torch>("/bat");
    assert_eq!(
        (&torch.beam, torch.plain.depth),
        (&Beam::Cone { rays: 5 }, 3)
    );
}

#[test]
fn enum_with_no_schema_is_typed_in_and_says_how_to_get_a_menu() {
    let mut person = with_torch();
    person.hover("torch.fuel");
    person.reads("declare the enum with `#[data]`");
    person.enter("torch.fuel", "Coal");
    person.reads("unknown variant `Coal`");
    for (text, fuel) in [
        ("Wax", Fuel::Wax),
        (r#"{"Gas": 2}"#, Fuel::Gas(2)),
        ("Oil", Fuel::Oil),
    ] {
        person.enter("torch.fuel", text);
        assert_eq!(person.get::<Torch>("/bat").fuel, fuel);
    }
}

#[test]
fn tooltips_give_a_fields_doc_and_an_assets_kind() {
    let mut person = with_torch();
    person.hover("Field torch.power");
    person.reads("How far it shines.");
    person.hover("torch.hum");
    person.reads("The path of the sound");
}

#[test]
fn asset_field_names_its_kind_while_it_is_empty() {
    let is_labelled = |person: &Person| {
        let mut shapes = person.screen.output().shapes.iter();
        shapes
            .any(|it| matches!(&it.shape, egui::Shape::Text(it) if it.galley.text() == "no sound"))
    };
    let mut person = with_torch();
    assert!(is_labelled(&person));
    person.enter("torch.hum", "hum.wav");
    assert!(!is_labelled(&person));
}

#[test]
fn clocks_rate_and_scale_are_numbers_that_keep_to_their_range() {
    let mut person = Person::new();
    person.click("Resources");
    person.enter("Search", "time");
    person.click("time");
    person.enter("time.rate", "0");
    let field = person.place_of("time.scale").center();
    person.drag(field, field + vec2(50.0, 0.0));
    let time: &quadrille_runtime::Time = person.game().world().resource().unwrap();
    assert_eq!((time.rate(), time.scale()), (0.01, 1.5));
}

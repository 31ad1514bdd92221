//! `Schedule::add_to_section`: the order of sections, and systems' names in a namespace.

use quadrille_ecs::Systems;
use quadrille_ecs::prelude::*;

#[resource]
#[derive(Default)]
struct Tallies(Vec<u32>);

fn idle() {}

fn add(
    schedule: &mut Schedule,
    section: &[&str],
    namespace: Option<&str>,
    systems: Systems,
) -> Result {
    let section = Vec::from_iter(section.iter().map(|&part| part.to_owned()));
    schedule.add_to_section(&section, namespace, systems)
}

fn keys(schedule: &Schedule) -> Vec<String> {
    schedule.systems().into_iter().map(|it| it.key).collect()
}

#[test]
fn sections_run_in_the_order_in_which_they_compare() -> Result {
    let mut schedule = Schedule::new();
    add(&mut schedule, &["b"], None, idle.named("b"))?;
    add(&mut schedule, &["a", "z"], None, idle.named("az"))?;
    add(&mut schedule, &["a"], None, idle.named("a1"))?;
    schedule.add(idle.named("plain"))?;
    add(&mut schedule, &["a"], None, idle.named("a2"))?;
    assert_eq!(keys(&schedule), ["plain", "a1", "a2", "az", "b"]);
    Ok(())
}

#[test]
fn labels_mean_the_same_namespace_unless_they_have_a_colon() -> Result {
    let mut schedule = Schedule::new();
    add(&mut schedule, &["a"], Some("a"), idle.into_systems())?;
    let systems = (
        idle,
        idle.named("early").before("idle"),
        idle.named("first").before("a:idle"),
    );
    add(&mut schedule, &["b"], Some("b"), systems.into_systems())?;
    assert_eq!(keys(&schedule), ["b:first", "a:idle", "b:early", "b:idle"]);
    Ok(())
}

#[test]
fn failed_add_leaves_the_schedule_as_it_was() -> Result {
    let mut schedule = Schedule::new();
    add(&mut schedule, &["b"], Some("b"), idle.named("taken"))?;
    add(&mut schedule, &["c"], None, idle.named("last"))?;
    let before = schedule.graph()?;
    let repeated = (idle, idle.named("b:taken")).into_systems();
    let cycle = (idle.named("x").after("y"), idle.named("y").after("x")).into_systems();
    for systems in [repeated, cycle] {
        assert!(add(&mut schedule, &["a"], Some("a"), systems).is_err());
        assert_eq!(schedule.graph()?, before);
    }
    add(&mut schedule, &["b"], Some("a"), idle.into_systems())?;
    assert_eq!(keys(&schedule), ["b:taken", "a:idle", "last"]);
    schedule.run(&mut World::new())
}

#[test]
fn one_system_in_two_namespaces_keeps_two_states_across_a_save() -> Result {
    fn tally(mut runs: Local<u32>, mut tallies: ResMut<Tallies>) {
        *runs += 1;
        tallies.0.push(*runs);
    }
    let run = |world: &mut World, namespaces: &[&str]| {
        let mut schedule = Schedule::new();
        for &namespace in namespaces {
            add(
                &mut schedule,
                &[namespace],
                Some(namespace),
                tally.into_systems(),
            )?;
        }
        world.insert_resource(Tallies::default());
        schedule.run(world)
    };
    let mut world = World::new();
    run(&mut world, &["b"])?;
    run(&mut world, &["a", "b"])?;
    assert_eq!(world.resource::<Tallies>()?.0, [1, 2]);

    let mut loaded = World::new();
    loaded.load(&world.save()?)?;
    run(&mut loaded, &["b", "a"])?;
    assert_eq!(loaded.resource::<Tallies>()?.0, [2, 3]);
    Ok(())
}

//! Values in bulk are the same values as with tags, in less room.

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_files::read_save;
use quadrille_save::{SaveForm, encode_save};

use super::town::*;
use super::{text_of, through};

fn loaded(save: &Save) -> World {
    let mut world = World::new();
    assert_eq!(world.load(save).unwrap(), [""; 0]);
    world
}

#[test]
fn any_town_is_the_same_in_bulk_as_with_tags() -> Result {
    for seed in 0..10 {
        let mut world = town(seed, 9 + 97 * seed as usize);
        let (bulk, tagged) = (world.save()?, world.save_with_tags()?);
        let read = through(SaveForm::Binary, &bulk);
        assert_eq!(read.to_bytes(), bulk.to_bytes());
        assert_eq!(text_of(&read), text_of(&tagged));
        assert!(read.diff(&tagged)?.is_empty());
        let mut again = loaded(&read);
        assert_eq!(again.checksum(), world.checksum());
        assert_eq!(again.save_with_tags()?.to_bytes(), tagged.to_bytes());
    }
    Ok(())
}

#[test]
fn a_world_saves_as_its_snapshot_does_whatever_has_been_written_since_the_last() -> Result {
    let mut world = town(1, 900);
    let all = Vec::from_iter(world.entities());
    for &entity in all.iter().step_by(101) {
        world.get_mut::<TownPose>(entity).unwrap().0[1] = 9.0;
        let save = world.save()?;
        assert_eq!(save.to_bytes(), world.snapshot().save()?.to_bytes());
        world.despawn(entity)?;
    }
    Ok(())
}

#[test]
fn one_odd_field_is_kept_wherever_it_is_in_its_page() -> Result {
    for count in [8, 9, 63, 256] {
        let mut world = World::new();
        let all = Vec::from_iter(world.spawn_batch(vec![TownPose([1.0; 2], [2.0; 3]); count]));
        let before = world.save()?;
        for (place, &entity) in all
            .iter()
            .enumerate()
            .filter(|it| it.0 < 12 || it.0 + 12 > count)
        {
            let field = place % 3;
            world.get_mut::<TownPose>(entity).unwrap().1[field] = 2.000_000_000_000_001;
            let save = world.save()?;
            assert_eq!(loaded(&save).checksum(), world.checksum());
            let [difference] = &before.diff(&save)?[..] else {
                panic!("row {place} of {count}");
            };
            assert_eq!(difference.entity(), Some(entity));
            assert_eq!(difference.field(), format!("[1][{field}]"));
            world.get_mut::<TownPose>(entity).unwrap().1[field] = 2.0;
        }
    }
    Ok(())
}

#[test]
fn a_field_that_neighbours_share_takes_no_room_and_a_file_is_compressed() -> Result {
    let mut world = World::new();
    let pose = |n| TownPose([(n % 10) as f32, 1.0], [2.0; 3]);
    world.spawn_batch((0..10_000).map(pose)).for_each(drop);
    let save = world.save()?;
    assert!(world.save_with_tags()?.to_bytes().len() > 400_000);
    assert!((40_000..50_000).contains(&save.to_bytes().len()));
    assert!(encode_save(&save, SaveForm::Binary)?.len() < 5_000);
    Ok(())
}

#[test]
fn a_world_that_compresses_better_than_the_limit_allows_can_still_be_read() -> Result {
    let mut world = World::new();
    world.spawn(TownSign("a".repeat(12 << 20)));
    let save = world.save()?;
    let size = encode_save(&save, SaveForm::Binary)?.len();
    assert!((300_000..700_000).contains(&size), "{size}");
    assert!(through(SaveForm::Binary, &save).to_bytes() == save.to_bytes());
    Ok(())
}

#[test]
fn a_failed_load_leaves_snapshots_and_restores_right() -> Result {
    let (mut world, other) = (town(2, 600), town(3, 300).snapshot());
    let before = world.snapshot();
    let bad = super::edited(&world.save()?, &[(r#""flag": true"#, r#""flag": 7"#)])?;
    assert!(world.load(&bad).is_err());
    assert_eq!(world.checksum(), before.checksum());
    assert!(world.load(&bad).is_err());
    world.restore(&other);
    assert_eq!(world.save()?.to_bytes(), other.save()?.to_bytes());
    Ok(())
}

/// This file is what format 3 wrote. Every later release must open it, so never write it again.
#[test]
fn the_save_of_format_3_opens() -> Result {
    let path = format!("{}/tests/fixtures/town-3.save", env!("CARGO_MANIFEST_DIR"));
    let save = read_save(path)?;
    assert!(save.diff(&town(4, 1500).save()?)?.is_empty());
    assert_eq!(loaded(&save).checksum(), 9_959_883_906_981_420_962);
    Ok(())
}

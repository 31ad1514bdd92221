//! What each of the game's systems does to one actor, in an arena of 100 by 100.
//!
//! A rule touches only its own entity, so the result does not depend on the order of iteration.
#![expect(
    missing_docs,
    reason = "each rule is a few lines, named for what it does"
)]

use crate::scene::{DT, advance};

type Vec2 = [f32; 2];

const ARENA: f32 = 100.0;
const TOWN: Vec2 = [50.0, 50.0];
const CALM: u32 = 0;
const ANGRY: u32 = 1;
const AFRAID: u32 = 2;

#[inline]
fn towards(from: &Vec2, to: &Vec2) -> Vec2 {
    [to[0] - from[0], to[1] - from[1]]
}

#[inline]
fn length_squared(vector: &Vec2) -> f32 {
    vector[0] * vector[0] + vector[1] * vector[1]
}

#[inline]
fn is_near(a: &Vec2, b: &Vec2, distance: f32) -> bool {
    length_squared(&towards(a, b)) < distance * distance
}

#[inline]
pub fn choose_mood(mood: &mut u32, health: &f32) {
    *mood = match *mood {
        _ if *health < 20.0 => AFRAID,
        AFRAID if *health < 40.0 => AFRAID,
        _ if *health < 70.0 => ANGRY,
        _ => CALM,
    };
}

#[inline]
pub fn pick_goal(goal: &mut Vec2, pos: &Vec2, mood: &u32) {
    match *mood {
        AFRAID => *goal = pos.map(|along| if along < 50.0 { 5.0 } else { 95.0 }),
        ANGRY if !is_near(pos, goal, 60.0) => *goal = TOWN,
        _ => {}
    }
}

#[inline]
pub fn patrol(goal: &mut Vec2, pos: &Vec2) {
    if is_near(pos, goal, 5.0) {
        *goal = [goal[1], ARENA - goal[0]];
    }
}

#[inline]
pub fn hunt(goal: &mut Vec2, pos: &Vec2) {
    if is_near(pos, &TOWN, 10.0) {
        *goal = [ARENA - pos[1], 0.0];
    } else if is_near(pos, &TOWN, 30.0) {
        *goal = TOWN;
    }
}

#[inline]
pub fn tire(speed: &mut f32, health: &f32) {
    if *health < 30.0 {
        *speed = (*speed * 0.99).max(10.0);
    } else if *speed < 60.0 {
        *speed += 0.2;
    }
}

#[inline]
pub fn weigh_down(speed: &mut f32, armor: &f32) {
    if *armor > 50.0 && *speed > 30.0 {
        *speed -= *armor * 0.01;
    }
}

#[inline]
pub fn steer(vel: &mut Vec2, pos: &Vec2, goal: &Vec2) {
    let way = towards(pos, goal);
    let distance = length_squared(&way).sqrt();
    if distance > 1.0 {
        vel[0] += way[0] / distance * 4.0;
        vel[1] += way[1] / distance * 4.0;
    } else {
        *vel = [0.0; 2];
    }
}

#[inline]
pub fn limit_speed(vel: &mut Vec2, speed: &f32) {
    let squared = length_squared(vel);
    if squared > speed * speed {
        let scale = speed / squared.sqrt();
        *vel = vel.map(|along| along * scale);
    }
}

#[inline]
pub fn fall(vel: &mut Vec2, pos: &Vec2) {
    if pos[1] > 1.0 {
        vel[1] = (vel[1] - 30.0 * DT).max(-80.0);
    }
}

#[inline]
pub fn glide(vel: &mut Vec2, pos: &Vec2) {
    if pos[1] < 30.0 {
        vel[1] += 1.0;
    } else if pos[1] > 80.0 {
        vel[1] -= 1.0;
    }
}

#[inline]
pub fn fly(pos: &mut Vec2, vel: &Vec2) {
    advance(pos, vel);
}

#[inline]
pub fn bounce(vel: &mut Vec2, pos: &Vec2) {
    for (speed, along) in vel.iter_mut().zip(pos) {
        if (*along < 0.0 && *speed < 0.0) || (*along > ARENA && *speed > 0.0) {
            *speed *= -0.9;
        }
    }
}

#[inline]
pub fn cool_down(cooldown: &mut f32, health: &f32) {
    if *cooldown <= 0.0 {
        *cooldown = if *health > 50.0 { 20.0 } else { 45.0 };
    } else {
        *cooldown -= 1.0;
    }
}

#[inline]
pub fn shoot(ammo: &mut u32, cooldown: &f32) {
    if *cooldown <= 0.0 {
        *ammo = ammo.checked_sub(1).unwrap_or(30);
    }
}

#[inline]
pub fn cast(mana: &mut f32, cooldown: &f32) {
    if *cooldown <= 0.0 && *mana >= 25.0 {
        *mana -= 25.0;
    }
}

#[inline]
pub fn meditate(mana: &mut f32, vel: &Vec2) {
    let gain = if length_squared(vel) < 400.0 {
        1.5
    } else {
        0.4
    };
    *mana = (*mana + gain).min(100.0);
}

#[inline]
pub fn sicken(poison: &mut f32, pos: &Vec2) {
    if is_near(pos, &[20.0, 20.0], 25.0) {
        *poison = (*poison + 2.0).min(100.0);
    } else if *poison > 0.0 {
        *poison -= 0.5;
    }
}

#[inline]
pub fn suffer(health: &mut f32, poison: &f32) {
    if *poison > 30.0 {
        *health -= poison * 0.01;
    }
}

#[inline]
pub fn burn(health: &mut f32, pos: &Vec2) {
    if pos[1] > 15.0 {
        *health -= 0.5;
    }
}

#[inline]
pub fn take_hits(health: &mut f32, pos: &Vec2, armor: &f32) {
    if is_near(pos, &TOWN, 35.0) {
        *health -= (1.0 - armor * 0.012).max(0.1);
    }
}

#[inline]
pub fn heal(health: &mut f32, mana: &f32) {
    if *health < 60.0 && *mana > 50.0 {
        *health += 1.0;
    }
}

#[inline]
pub fn revive(health: &mut f32, pos: &Vec2) {
    if *health <= 0.0 {
        *health = if pos[0] < 50.0 { 100.0 } else { 60.0 };
    } else if *health < 100.0 && is_near(pos, &TOWN, 15.0) {
        *health += 0.1;
    }
}

#[inline]
pub fn wear(armor: &mut f32, cooldown: &f32) {
    if *cooldown <= 0.0 {
        *armor = if *armor < 5.0 { 90.0 } else { *armor * 0.9 };
    }
}

#[inline]
pub fn age(lifetime: &mut f32, pos: &Vec2) {
    *lifetime -= if pos[1] < 1.0 { 3.0 } else { 1.0 };
    if *lifetime < 0.0 {
        *lifetime += 100.0;
    }
}

#[inline]
pub fn fade(tint: &mut [f32; 4], lifetime: &f32) {
    tint[3] = if *lifetime < 30.0 {
        lifetime / 30.0
    } else {
        1.0
    };
}

#[inline]
pub fn flash(tint: &mut [f32; 4], health: &f32) {
    if *health < 25.0 {
        *tint = [1.0, 0.2, 0.2, tint[3]];
    } else if tint[1] < 1.0 {
        tint[1] += 0.05;
        tint[2] += 0.05;
    }
}

#[inline]
pub fn animate(sprite: &mut u32, vel: &Vec2) {
    *sprite = if length_squared(vel) < 25.0 {
        0
    } else if vel[0] < 0.0 {
        8 + (*sprite + 1) % 6
    } else {
        16 + (*sprite + 1) % 6
    };
}

#[inline]
pub fn blink(sprite: &mut u32, lifetime: &f32) {
    if *lifetime < 20.0 {
        *sprite ^= 32;
    }
}

#[inline]
pub fn trade(gold: &mut u32, mood: &u32, pos: &Vec2) {
    match *mood {
        CALM if is_near(pos, &TOWN, 30.0) => *gold += 2,
        AFRAID => *gold = gold.saturating_sub(1),
        _ => {}
    }
}

#[inline]
pub fn pay_upkeep(gold: &mut u32, ammo: &u32) {
    if *ammo == 0 && *gold >= 10 {
        *gold -= 10;
    } else if *gold < 200 {
        *gold += 1;
    }
}

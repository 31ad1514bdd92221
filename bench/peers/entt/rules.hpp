// The frames' components and rules in C++, so that EnTT's loops can inline them. Each rule does the
// same operations in the same order as the one of its name in suite/src, or the checksums differ.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace frames {

using Vec2 = std::array<float, 2>;
using Vec4 = std::array<float, 4>;
using u32 = std::uint32_t;

// A component is a type of its own with one field, laid out as the Rust type of the same name is.
template <class Raw> struct Data { Raw raw; };

struct Pos : Data<Vec2> {};
struct Vel : Data<Vec2> {};
struct Health : Data<float> {};
struct Mat : Data<std::array<float, 16>> {};
struct Extra : Data<Vec2> {};
struct Goal : Data<Vec2> {};
struct Speed : Data<float> {};
struct Cooldown : Data<float> {};
struct Ammo : Data<u32> {};
struct Mana : Data<float> {};
struct Armor : Data<float> {};
struct Poison : Data<float> {};
struct Lifetime : Data<float> {};
struct Sprite : Data<u32> {};
struct Mood : Data<u32> {};
struct Gold : Data<u32> {};
struct Tint : Data<Vec4> {};
struct Tag {};
struct Flying {};
struct Hostile {};
struct Burning {};

constexpr float DT = 1.0f / 60.0f;
constexpr float ARENA = 100.0f;
constexpr Vec2 TOWN = {50.0f, 50.0f};
constexpr u32 CALM = 0, ANGRY = 1, AFRAID = 2;

inline Vec2 towards(Vec2 from, Vec2 to) { return {to[0] - from[0], to[1] - from[1]}; }

inline float length_squared(Vec2 vector) { return vector[0] * vector[0] + vector[1] * vector[1]; }

inline bool is_near(Vec2 a, Vec2 b, float distance) {
    return length_squared(towards(a, b)) < distance * distance;
}

inline float at_most(float limit, float value) { return value < limit ? value : limit; }

inline float at_least(float limit, float value) { return value > limit ? value : limit; }

inline void advance(Vec2 &pos, const Vec2 &vel) {
    pos[0] += vel[0] * DT;
    pos[1] += vel[1] * DT;
}

// frame_mixed

inline void sink(Vec2 &pos, const Vec2 &vel) { pos[1] -= vel[0] * DT; }

// frame_game

inline void choose_mood(u32 &mood, float health) {
    if (health < 20.0f || (mood == AFRAID && health < 40.0f)) {
        mood = AFRAID;
    } else {
        mood = health < 70.0f ? ANGRY : CALM;
    }
}

inline void pick_goal(Vec2 &goal, const Vec2 &pos, u32 mood) {
    if (mood == AFRAID) {
        goal = {pos[0] < 50.0f ? 5.0f : 95.0f, pos[1] < 50.0f ? 5.0f : 95.0f};
    } else if (mood == ANGRY && !is_near(pos, goal, 60.0f)) {
        goal = TOWN;
    }
}

inline void patrol(Vec2 &goal, const Vec2 &pos) {
    if (is_near(pos, goal, 5.0f)) {
        goal = {goal[1], ARENA - goal[0]};
    }
}

inline void hunt(Vec2 &goal, const Vec2 &pos) {
    if (is_near(pos, TOWN, 10.0f)) {
        goal = {ARENA - pos[1], 0.0f};
    } else if (is_near(pos, TOWN, 30.0f)) {
        goal = TOWN;
    }
}

inline void tire(float &speed, float health) {
    if (health < 30.0f) {
        speed = at_least(10.0f, speed * 0.99f);
    } else if (speed < 60.0f) {
        speed += 0.2f;
    }
}

inline void weigh_down(float &speed, float armor) {
    if (armor > 50.0f && speed > 30.0f) {
        speed -= armor * 0.01f;
    }
}

inline void steer(Vec2 &vel, const Vec2 &pos, const Vec2 &goal) {
    const Vec2 way = towards(pos, goal);
    const float distance = std::sqrt(length_squared(way));
    if (distance > 1.0f) {
        vel[0] += way[0] / distance * 4.0f;
        vel[1] += way[1] / distance * 4.0f;
    } else {
        vel = {0.0f, 0.0f};
    }
}

inline void limit_speed(Vec2 &vel, float speed) {
    const float squared = length_squared(vel);
    if (squared > speed * speed) {
        const float scale = speed / std::sqrt(squared);
        vel = {vel[0] * scale, vel[1] * scale};
    }
}

inline void fall(Vec2 &vel, const Vec2 &pos) {
    if (pos[1] > 1.0f) {
        vel[1] = at_least(-80.0f, vel[1] - 30.0f * DT);
    }
}

inline void glide(Vec2 &vel, const Vec2 &pos) {
    if (pos[1] < 30.0f) {
        vel[1] += 1.0f;
    } else if (pos[1] > 80.0f) {
        vel[1] -= 1.0f;
    }
}

inline void bounce(Vec2 &vel, const Vec2 &pos) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if ((pos[axis] < 0.0f && vel[axis] < 0.0f) || (pos[axis] > ARENA && vel[axis] > 0.0f)) {
            vel[axis] *= -0.9f;
        }
    }
}

inline void cool_down(float &cooldown, float health) {
    if (cooldown <= 0.0f) {
        cooldown = health > 50.0f ? 20.0f : 45.0f;
    } else {
        cooldown -= 1.0f;
    }
}

inline void shoot(u32 &ammo, float cooldown) {
    if (cooldown <= 0.0f) {
        ammo = ammo > 0 ? ammo - 1 : 30;
    }
}

inline void cast(float &mana, float cooldown) {
    if (cooldown <= 0.0f && mana >= 25.0f) {
        mana -= 25.0f;
    }
}

inline void meditate(float &mana, const Vec2 &vel) {
    mana = at_most(100.0f, mana + (length_squared(vel) < 400.0f ? 1.5f : 0.4f));
}

inline void sicken(float &poison, const Vec2 &pos) {
    if (is_near(pos, {20.0f, 20.0f}, 25.0f)) {
        poison = at_most(100.0f, poison + 2.0f);
    } else if (poison > 0.0f) {
        poison -= 0.5f;
    }
}

inline void suffer(float &health, float poison) {
    if (poison > 30.0f) {
        health -= poison * 0.01f;
    }
}

inline void burn(float &health, const Vec2 &pos) {
    if (pos[1] > 15.0f) {
        health -= 0.5f;
    }
}

inline void take_hits(float &health, const Vec2 &pos, float armor) {
    if (is_near(pos, TOWN, 35.0f)) {
        health -= at_least(0.1f, 1.0f - armor * 0.012f);
    }
}

inline void heal(float &health, float mana) {
    if (health < 60.0f && mana > 50.0f) {
        health += 1.0f;
    }
}

inline void revive(float &health, const Vec2 &pos) {
    if (health <= 0.0f) {
        health = pos[0] < 50.0f ? 100.0f : 60.0f;
    } else if (health < 100.0f && is_near(pos, TOWN, 15.0f)) {
        health += 0.1f;
    }
}

inline void wear(float &armor, float cooldown) {
    if (cooldown <= 0.0f) {
        armor = armor < 5.0f ? 90.0f : armor * 0.9f;
    }
}

inline void age(float &lifetime, const Vec2 &pos) {
    lifetime -= pos[1] < 1.0f ? 3.0f : 1.0f;
    if (lifetime < 0.0f) {
        lifetime += 100.0f;
    }
}

inline void fade(Vec4 &tint, float lifetime) {
    tint[3] = lifetime < 30.0f ? lifetime / 30.0f : 1.0f;
}

inline void flash(Vec4 &tint, float health) {
    if (health < 25.0f) {
        tint = {1.0f, 0.2f, 0.2f, tint[3]};
    } else if (tint[1] < 1.0f) {
        tint[1] += 0.05f;
        tint[2] += 0.05f;
    }
}

inline void animate(u32 &sprite, const Vec2 &vel) {
    if (length_squared(vel) < 25.0f) {
        sprite = 0;
    } else {
        sprite = (vel[0] < 0.0f ? 8 : 16) + (sprite + 1) % 6;
    }
}

inline void blink(u32 &sprite, float lifetime) {
    if (lifetime < 20.0f) {
        sprite ^= 32;
    }
}

inline void trade(u32 &gold, u32 mood, const Vec2 &pos) {
    if (mood == CALM && is_near(pos, TOWN, 30.0f)) {
        gold += 2;
    } else if (mood == AFRAID && gold > 0) {
        gold -= 1;
    }
}

inline void pay_upkeep(u32 &gold, u32 ammo) {
    if (ammo == 0 && gold >= 10) {
        gold -= 10;
    } else if (gold < 200) {
        gold += 1;
    }
}

// frame_rules

inline void seek(Vec2 &vel, const Vec2 &pos, const Vec2 &goal) { advance(vel, towards(pos, goal)); }

inline void slow(Vec2 &vel, float armor) {
    const float kept = 1.0f - armor * 0.0001f;
    vel[0] *= kept;
    vel[1] *= kept;
}

inline void recharge(float &cooldown, float mana) {
    cooldown = cooldown <= 0.0f ? 20.0f + mana * 0.25f : cooldown - 1.0f;
}

inline void spend(float &mana, float cooldown) {
    mana = at_most(100.0f, mana * (cooldown <= 0.0f ? 0.5f : 1.0f) + 0.5f);
}

inline void wander(Vec2 &goal, float cooldown) {
    const float x = goal[0], y = goal[1];
    goal[0] = cooldown <= 0.0f ? y : x;
    goal[1] = cooldown <= 0.0f ? 99.5f - x : y;
}

inline void strain(float &health, const Vec2 &vel) {
    health -= (std::abs(vel[0]) + std::abs(vel[1])) * 0.01f;
}

inline void mend(float &health, float armor) { health = at_most(100.0f, health + armor * 0.005f); }

inline void grow_old(float &lifetime, float health) {
    const float left = lifetime - (health < 30.0f ? 2.0f : 1.0f);
    lifetime = lifetime <= 0.0f ? 100.0f : left;
}

inline void renew(float &health, float lifetime) { health = lifetime <= 0.0f ? 100.0f : health; }

} // namespace frames

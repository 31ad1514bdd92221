// Each rule as a pass over an EnTT registry, through a view or over an owning group.
#pragma once

#include "rules.hpp"

#include <entt/entity/registry.hpp>

#include <algorithm>
#include <string_view>
#include <unordered_map>

namespace frames {

// One of `count` equal shares of a pass, for one thread.
struct Share {
    std::size_t index, count;

    std::size_t begin(std::size_t rows) const { return rows * index / count; }
    std::size_t end(std::size_t rows) const { return rows * (index + 1) / count; }
};

using Pass = void (*)(entt::registry &, Share);

// A pass that calls `rule` with each of `Parts`, on the holders of `With` that lack `Without`.
template <auto rule, class With, class Without, class... Parts> struct ByView;

template <auto rule, class... With, class... Without, class... Parts>
struct ByView<rule, entt::get_t<With...>, entt::exclude_t<Without...>, Parts...> {
    // Apart, so that `flatten` below does not copy the registry's code into every pass.
    [[gnu::noinline]] static auto view_of(entt::registry &registry) {
        return registry.view<Parts..., With...>(entt::exclude<Without...>);
    }

    // Left to itself, GCC stops inlining the look-ups in a file with this many passes.
    [[gnu::flatten]] static void run(entt::registry &registry, Share share) {
        const auto view = view_of(registry);
        if (share.count == 1) {
            return view.each([](Parts &...parts) { rule(parts.raw...); });
        }
        const auto &leading = *view.handle();
        for (auto row = share.begin(leading.size()), end = share.end(leading.size()); row < end;
             ++row) {
            if (const auto entity = leading[row]; view.contains(entity)) {
                rule(view.template get<Parts>(entity).raw...);
            }
        }
    }
};

// An owning group keeps its members at the front of each storage, in the same order. So a pass over
// owned components walks whole pages as arrays, which is faster than the group's own `each`.
template <class... Owned> struct Group {
    static void form(entt::registry &registry) { registry.group<Owned...>(); }

    template <auto rule, class... Parts> static void run(entt::registry &registry, Share share) {
        constexpr std::size_t PAGE = ENTT_PACKED_PAGE;
        const auto size = registry.group<Owned...>().size();
        for (auto row = share.begin(size), end = share.end(size); row < end;) {
            const auto count = std::min(end - row, PAGE - row % PAGE);
            walk<rule>(count, registry.storage<Parts>().raw()[row / PAGE] + row % PAGE...);
            row += count;
        }
    }

    template <auto rule, class... Parts>
    [[gnu::flatten]] static void walk(std::size_t count, Parts *__restrict... parts) {
        for (std::size_t row = 0; row < count; ++row) {
            rule(parts[row].raw...);
        }
    }
};

// The ways to run one rule. The last two are null if it has no group.
struct Forms {
    Pass by_view;
    Pass by_group = nullptr;
    void (*form_group)(entt::registry &) = nullptr;
};

template <auto rule, class... Parts>
constexpr Forms plain = {ByView<rule, entt::get_t<>, entt::exclude_t<>, Parts...>::run};

template <auto rule, class Filter, class... Parts>
constexpr Forms with = {ByView<rule, entt::get_t<Filter>, entt::exclude_t<>, Parts...>::run};

template <auto rule, class Filter, class... Parts>
constexpr Forms without = {ByView<rule, entt::get_t<>, entt::exclude_t<Filter>, Parts...>::run};

// `Owner` must have exactly the entities that hold all of `Parts`.
template <auto rule, class Owner, class... Parts>
constexpr Forms owned = {plain<rule, Parts...>.by_view, Owner::template run<rule, Parts...>,
                         Owner::form};

// Only one group can own a component, so these go to the passes with the most matches.
using Moving = Group<Pos, Vel>;
using Swarm = Group<Pos, Vel, Goal, Health, Mana, Cooldown, Lifetime>;

inline const std::unordered_map<std::string_view, Forms> PASSES = {
    // frame_mixed, which also has `fly`
    {"sink", with<sink, Tag, Pos, Vel>},
    // frame_game
    {"choose_mood", plain<choose_mood, Mood, Health>},
    {"pick_goal", plain<pick_goal, Goal, Pos, Mood>},
    {"patrol", without<patrol, Hostile, Goal, Pos>},
    {"hunt", with<hunt, Hostile, Goal, Pos>},
    {"tire", owned<tire, Group<Speed, Health>, Speed, Health>},
    {"weigh_down", plain<weigh_down, Speed, Armor>},
    {"steer", plain<steer, Vel, Pos, Goal>},
    {"limit_speed", plain<limit_speed, Vel, Speed>},
    {"fall", without<fall, Flying, Vel, Pos>},
    {"glide", with<glide, Flying, Vel, Pos>},
    {"fly", owned<advance, Moving, Pos, Vel>},
    {"bounce", owned<bounce, Moving, Vel, Pos>},
    {"cool_down", plain<cool_down, Cooldown, Health>},
    {"shoot", owned<shoot, Group<Ammo, Cooldown>, Ammo, Cooldown>},
    {"cast", plain<cast, Mana, Cooldown>},
    {"meditate", plain<meditate, Mana, Vel>},
    {"sicken", plain<sicken, Poison, Pos>},
    {"suffer", plain<suffer, Health, Poison>},
    {"burn", with<burn, Burning, Health, Pos>},
    {"take_hits", plain<take_hits, Health, Pos, Armor>},
    {"heal", plain<heal, Health, Mana>},
    {"revive", plain<revive, Health, Pos>},
    {"wear", plain<wear, Armor, Cooldown>},
    {"age", plain<age, Lifetime, Pos>},
    {"fade", plain<fade, Tint, Lifetime>},
    {"flash", plain<flash, Tint, Health>},
    {"animate", plain<animate, Sprite, Vel>},
    {"blink", owned<blink, Group<Sprite, Lifetime>, Sprite, Lifetime>},
    {"trade", plain<trade, Gold, Mood, Pos>},
    {"pay_upkeep", plain<pay_upkeep, Gold, Ammo>},
    // frame_rules
    {"seek", owned<seek, Swarm, Vel, Pos, Goal>},
    {"slow", plain<slow, Vel, Armor>},
    {"travel", owned<advance, Swarm, Pos, Vel>},
    {"recharge", owned<recharge, Swarm, Cooldown, Mana>},
    {"spend", owned<spend, Swarm, Mana, Cooldown>},
    {"wander", owned<wander, Swarm, Goal, Cooldown>},
    {"strain", owned<strain, Swarm, Health, Vel>},
    {"mend", plain<mend, Health, Armor>},
    {"grow_old", owned<grow_old, Swarm, Lifetime, Health>},
    {"renew", owned<renew, Swarm, Health, Lifetime>},
};

} // namespace frames

// An EnTT registry behind C functions, which src/entt.rs calls. Each call covers a whole batch of
// entities, so the boundary costs next to nothing.

#include "passes.hpp"

#include <span>
#include <type_traits>
#include <vector>

namespace frames {

using Entities = std::span<const entt::entity>;

// What can be done to one component's storage, without naming its type.
struct Column {
    std::size_t size;
    entt::sparse_set &(*storage)(entt::registry &);
    void (*insert)(entt::registry &, Entities, const void *values, bool one_for_all);
    void (*copy)(entt::registry &, Entities, void *values);
};

template <class T> entt::sparse_set &storage(entt::registry &registry) {
    return registry.storage<T>();
}

template <class T>
void insert(entt::registry &registry, Entities entities, const void *values, bool one_for_all) {
    auto &storage = registry.storage<T>();
    if constexpr (std::is_empty_v<T>) {
        storage.insert(entities.begin(), entities.end());
    } else if (one_for_all) {
        storage.insert(entities.begin(), entities.end(), *static_cast<const T *>(values));
    } else {
        storage.insert(entities.begin(), entities.end(), static_cast<const T *>(values));
    }
}

template <class T> void copy(entt::registry &registry, Entities entities, void *values) {
    if constexpr (!std::is_empty_v<T>) {
        const auto &storage = registry.storage<T>();
        std::ranges::transform(entities, static_cast<T *>(values),
                               [&](auto entity) { return storage.get(entity); });
    }
}

template <class T>
constexpr Column column = {std::is_empty_v<T> ? 0 : sizeof(T), storage<T>, insert<T>, copy<T>};

const std::unordered_map<std::string_view, Column> COLUMNS = {
    {"Pos", column<Pos>},           {"Vel", column<Vel>},           {"Health", column<Health>},
    {"Mat", column<Mat>},           {"Extra", column<Extra>},       {"Goal", column<Goal>},
    {"Speed", column<Speed>},       {"Cooldown", column<Cooldown>}, {"Ammo", column<Ammo>},
    {"Mana", column<Mana>},         {"Armor", column<Armor>},       {"Poison", column<Poison>},
    {"Lifetime", column<Lifetime>}, {"Sprite", column<Sprite>},     {"Mood", column<Mood>},
    {"Gold", column<Gold>},         {"Tint", column<Tint>},         {"Tag", column<Tag>},
    {"Flying", column<Flying>},     {"Hostile", column<Hostile>},   {"Burning", column<Burning>},
};

struct World {
    entt::registry registry;
    std::vector<Pass> passes;
};

extern "C" {

World *entt_new() { return new World(); }

void entt_free(World *world) { delete world; }

// Null unless there is a component of this name and size.
const Column *entt_column(const char *name, std::size_t length, std::size_t size) {
    const auto found = COLUMNS.find({name, length});
    return found != COLUMNS.end() && found->second.size == size ? &found->second : nullptr;
}

void entt_create(World *world, entt::entity *entities, std::size_t count) {
    world->registry.create(entities, entities + count);
}

void entt_destroy(World *world, const entt::entity *entities, std::size_t count) {
    world->registry.destroy(entities, entities + count);
}

void entt_insert(World *world, const Column *column, const entt::entity *entities,
                 std::size_t count, const void *values, bool one_for_all) {
    column->insert(world->registry, {entities, count}, values, one_for_all);
}

void entt_erase(World *world, const Column *column, const entt::entity *entities,
                std::size_t count) {
    column->storage(world->registry).erase(entities, entities + count);
}

void entt_copy(World *world, const Column *column, const entt::entity *entities, std::size_t count,
               void *values) {
    column->copy(world->registry, {entities, count}, values);
}

// Makes the storage if there is none yet.
std::size_t entt_count(World *world, const Column *column) {
    return column->storage(world->registry).size();
}

void entt_holders(World *world, const Column *column, entt::entity *entities) {
    const auto &storage = column->storage(world->registry);
    std::copy(storage.begin(), storage.end(), entities);
}

// Puts armor in the order of the other components, so that a view's look-ups go straight through.
void entt_sort_armor(World *world) { world->registry.sort<Armor, Pos>(); }

// False if there is no rule of this name.
bool entt_add_pass(World *world, const char *name, std::size_t length, bool groups) {
    const auto found = PASSES.find({name, length});
    if (found == PASSES.end()) {
        return false;
    }
    const Forms &forms = found->second;
    const bool grouped = groups && forms.by_group != nullptr;
    if (grouped) {
        forms.form_group(world->registry);
    }
    world->passes.push_back(grouped ? forms.by_group : forms.by_view);
    return true;
}

// Threads may run different shares of one pass at once, if all of its storages exist.
void entt_run(World *world, std::size_t pass, std::size_t share, std::size_t shares) {
    world->passes[pass](world->registry, {share, shares});
}

} // extern "C"

} // namespace frames

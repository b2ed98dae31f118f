#pragma once

#include "core/model/sweep.h"

namespace plateau {

/// Which of a sweep's stored groups belong together once shapes are checked.
struct ShapeCheck {
    /// One for each shape that was swept on purpose.
    std::vector<Group> groups;
    /// For each stored group, its index in `groups`.
    std::vector<std::size_t> groupOf;
    /// For each stored group, whether its rows did other work than they should have.
    std::vector<bool> wrong;
};

/// Finds equal groups without comparing each with every other.
class GroupFinder {
public:
    /// The group's index in `groups`, to which it is added if new.
    std::size_t place(Group group, std::vector<Group>& groups);

private:
    std::map<std::string, std::vector<std::size_t>> places_;
};

/// The group without its shape and what follows from it.
Group withoutShape(Group group);

/// A shape is wrong when it differs from the one asked for. Where none was asked for, shapes are deliberate
/// if configurations recur across them. If the tile decides the shape, the right one is that which most rows
/// either ran or rounded to their tile.
ShapeCheck checkShapes(const Sweep& sweep);

} // namespace plateau

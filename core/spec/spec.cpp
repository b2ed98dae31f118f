#include "core/spec/spec.h"

#include "core/model/shape.h"

namespace plateau {

std::string Spec::shapeName(std::size_t shape) const {
    return command.shapes.empty() ? formatShape(shapes.at(shape)) : command.shapes.at(shape);
}

std::vector<std::string> Spec::shapeNames() const {
    std::vector<std::string> names;
    while (names.size() < shapes.size())
        names.push_back(shapeName(names.size()));
    return names;
}

} // namespace plateau

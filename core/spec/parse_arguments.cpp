#include "core/spec/parse_kernel.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

TensorMapSpec parseTensorMap(const TomlValue& table) {
    table.allowOnly({"of", "sizes", "strides", "box", "swizzle"});
    const auto expressions = [](const TomlValue& list) {
        std::vector<Expression> result;
        for (const auto& value : list.list())
            result.push_back(value.expression());
        return result;
    };
    TensorMapSpec map{.of = table.require("of").located(),
                      .sizes = expressions(table.require("sizes")),
                      .box = expressions(table.require("box"))};
    if (map.sizes.empty() || map.sizes.size() > 5)
        throw table.require("sizes").error("takes one to five sizes, the innermost first");
    if (map.box.size() != map.sizes.size())
        throw table.require("box").error("needs as many entries as 'sizes'");
    if (const auto strides = table.find("strides")) {
        map.strides = expressions(*strides);
        if (map.strides.size() + 1 != map.sizes.size())
            throw strides->error("needs one entry for each dimension but the innermost");
    }
    if (const auto swizzle = table.find("swizzle"))
        map.swizzle = swizzle->expression();
    return map;
}

void parseFill(const TomlValue& table, ArgumentSpec& argument) {
    const auto fill = table.find("fill");
    if (fill && fill->node().is_number()) {
        argument.fill = FillKind::constant;
        argument.low = fill->expression();
    } else if (fill && fill->text().ends_with(".npy")) {
        argument.fill = FillKind::file;
        argument.file = fill->located();
    } else if (fill && fill->text() == "index") {
        argument.fill = FillKind::index;
    } else if (fill && fill->text() != "random") {
        throw fill->error("must be \"random\", \"index\", a number or the name of a .npy file");
    }
    if (const auto range = table.find("range")) {
        const auto ends = range->list();
        if (ends.size() != 2 || argument.fill != FillKind::random)
            throw range->error("must be [least, greatest], and only fits a random fill");
        argument.low = ends[0].expression();
        argument.high = ends[1].expression();
    }
}

ArgumentSpec parseArgument(const TomlValue& table) {
    if (const auto map = table.find("tensor_map")) {
        table.allowOnly({"name", "tensor_map"});
        return {.name = table.require("name").text(),
                .role = ArgumentRole::tensorMap,
                .tensorMap = parseTensorMap(*map)};
    }
    ArgumentSpec argument{.name = table.require("name").text(),
                          .type = table.require("type").choice(elementTypeName)};
    if (const auto value = table.find("value")) {
        table.allowOnly({"name", "type", "value"});
        argument.value = value->expression();
        return argument;
    }
    table.allowOnly({"name", "type", "role", "size", "fill", "range", "value", "rtol", "atol"});
    if (!table.find("size"))
        throw table.error(fmt::format(
            "{} needs a 'value' to be a scalar, or a 'size' and a 'role' to be a buffer", argument.name));
    argument.value = table.require("size").expression();
    constexpr EnumNames<ArgumentRole, 4> bufferRoleName{{"in", "out", "inout", "scratch"}};
    argument.role = table.require("role").choice(bufferRoleName);
    if (argument.role == ArgumentRole::in || argument.role == ArgumentRole::inout)
        parseFill(table, argument);
    else
        table.allowOnly({"name", "type", "role", "size", "rtol", "atol"});
    for (const auto& [key, tolerance, most] :
         {std::tuple("rtol", &argument.rtol, 1.0), {"atol", &argument.atol, 1e30}}) {
        const auto given = table.find(key);
        if (given && argument.role != ArgumentRole::out && argument.role != ArgumentRole::inout)
            throw given->error("only applies to an out or inout argument");
        if (given)
            *tolerance = given->number(0, most);
    }
    return argument;
}

} // namespace

void parseArguments(const TomlValue& tables, Spec& spec) {
    for (const auto& table : tables.list()) {
        ArgumentSpec argument = parseArgument(table);
        if (std::ranges::count(spec.arguments, argument.name, &ArgumentSpec::name) > 0)
            throw table.error(fmt::format("there is already an argument called {}", argument.name));
        if (argument.role == ArgumentRole::tensorMap && spec.kernel.compiler != CompilerKind::nvrtc)
            throw table.error("a tensor map is for a __global__ function compiled with NVRTC; a host "
                              "function makes its own");
        spec.arguments.push_back(std::move(argument));
    }
    for (auto& argument : spec.arguments) {
        const Located& name = argument.tensorMap.of;
        if (argument.role != ArgumentRole::tensorMap)
            continue;
        const auto buffer = std::ranges::find(spec.arguments, name.text, &ArgumentSpec::name);
        if (buffer == spec.arguments.end() || !isBuffer(buffer->role))
            throw Error("{}: '{}' is not the name of a buffer argument", name.where, name.text);
        argument.type = buffer->type;
    }
}

} // namespace plateau

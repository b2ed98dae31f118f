#include "core/compare/options.h"

#include "core/analysis/analysis.h"
#include "core/analysis/data/axis_roles.h"
#include "core/compare/pairing.h"
#include "core/report/command_words.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

std::string remedyInFlags(const Refusal::Remedies& remedies) {
    if (remedies.force)
        return "; --force compares them anyway";
    std::vector<std::string> words;
    for (const auto& name : remedies.ignore)
        words.insert(words.end(), {"--ignore", name});
    if (!words.empty())
        return "; if that is the very change, add " + shellLine(words);
    if (remedies.pins.empty())
        return "";
    const Pin& pin = remedies.pins.front();
    return "; choose one, as with " + shellLine({"--where", pin.name + "=" + pin.value.text()});
}

} // namespace

std::vector<std::string> compareCommandWords(const std::vector<std::string>& sources,
                                             const ImportOptions& importOptions,
                                             const CompareOptions& options) {
    Words words = sourceWords(sources.back(), importOptions);
    words.insert(words.begin(), sources.begin(), sources.end() - 1);
    for (auto& word : viewWords(options.view))
        words.push_back(std::move(word));
    const auto percent = [](double fraction) { return formatExact(std::round(fraction * 1e10) / 1e8); };
    if (options.rule.floor != defaultFloor)
        words.insert(words.end(), {"--floor", percent(options.rule.floor)});
    if (options.rule.statedSpread)
        words.insert(words.end(), {"--spread", percent(*options.rule.statedSpread)});
    for (const auto& name : options.ignored)
        words.insert(words.end(), {"--ignore", name});
    for (const auto& alias : options.aliases)
        words.insert(words.end(), {"--pair", alias[0] + "=" + alias[1]});
    if (options.force)
        words.emplace_back("--force");
    return words;
}

bool spelledAlike(const std::string& one, const std::string& other, int step, const CompareOptions& options) {
    if (step == 0)
        return std::ranges::any_of(options.aliases, [&](const Both<std::string>& alias) {
            return (equalsIgnoringCase(alias[0], one) && equalsIgnoringCase(alias[1], other)) ||
                   (equalsIgnoringCase(alias[1], one) && equalsIgnoringCase(alias[0], other));
        });
    if (step == 1)
        return one == other;
    if (step == 2)
        return plainName(one) == plainName(other);
    return tileDimension(one) && tileDimension(one) == tileDimension(other);
}

std::optional<std::size_t> findAxisAlike(const std::vector<Axis>& axes, const std::string& name,
                                         const CompareOptions& options) {
    for (const int step : {1, 0, 2, 3})
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            if (spelledAlike(axes[axis].name, name, step, options))
                return axis;
    return std::nullopt;
}

void checkComparedNames(const Both<const ConfigurationTable*>& tables, const CompareOptions& options) {
    const auto isAxis = [&](const std::string& name) {
        return findAxisAlike(tables[0]->sweep().axes, name, options) ||
               findAxisAlike(tables[1]->sweep().axes, name, options);
    };
    const std::string axes =
        tables[0]->sweep().axes.empty() ? "none" : joinAsList(axisNames(tables[0]->sweep().axes));
    if (options.view.axes.size() > maxGridAxes)
        throw Error("--axes takes at most {} axes, not {}", maxGridAxes, options.view.axes.size());
    for (const auto& name : options.view.axes) {
        if (!isAxis(name))
            throw Error("--axes: there is no axis '{}'; the first sweep has {}", name, axes);
        if (std::ranges::count_if(options.view.axes,
                                  [&](const auto& other) { return equalsIgnoringCase(name, other); }) > 1)
            throw Error("--axes names {} twice", name);
    }
    for (const auto& alias : options.aliases)
        for (const auto& name : alias)
            if (!findAxis(tables[0]->sweep().axes, name) && !findAxis(tables[1]->sweep().axes, name))
                throw Error("--pair: neither sweep has an axis '{}'", name);
    for (const auto& name : options.ignored) {
        bool known = isAxis(name);
        for (const ConfigurationTable* table : tables)
            for (const GroupConfigurations& group : table->groups())
                for (const auto& entry : groupKey(group.group))
                    known = known || equalsIgnoringCase(entry.first, name);
        if (!known)
            throw Error("--ignore: neither sweep has a column '{}'; the first's axes are {}", name, axes);
    }
}

Refusal::Refusal(const std::string& reason, Remedies remedies)
    : Error("{}{}", reason, remedyInFlags(remedies)),
      details_(std::make_shared<const std::pair<std::string, Remedies>>(reason, std::move(remedies))) {}

Refusal::Refusal(const std::string& reason) : Refusal(reason, Remedies()) {}

} // namespace plateau

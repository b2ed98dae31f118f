#include "core/model/format1.h"

#include "core/model/known_facts.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

int wholeEntry(const Sweep& sweep, const std::string& key) {
    return static_cast<int>(std::clamp(parseNumber(sweep.aboutText(key)).value_or(0), 0.0, 1e6));
}

Placement placementIn(const Sweep& sweep) {
    Placement place{.host = sweep.aboutText("place host"),
                    .program = sweep.aboutText("place program"),
                    .slurm = wholeEntry(sweep, "place tasks") > 0,
                    .sbatch = splitWords(sweep.aboutText("place sbatch"))};
    for (const auto& device : splitWords(sweep.aboutText("place devices")))
        place.devices.push_back(static_cast<int>(std::clamp(parseNumber(device).value_or(0), 0.0, 1e6)));
    place.tasks = place.slurm ? wholeEntry(sweep, "place tasks") : place.tasks;
    return place;
}

/// The format kept the values that were in force, whether a flag or the spec gave them.
void readMethod(const Sweep& sweep, SweepRequest& request) {
    if (const auto timeout = parseNumber(sweep.aboutText("timeout"));
        timeout != (ranCommand(sweep) ? defaultCommandTimeout : defaultTimeout))
        request.timeout = timeout;
    request.cache = cacheModeName.parse(sweep.aboutText("cache"));
    request.scope = timingScopeName.parse(sweep.aboutText("scope"));
    if (const int rounds = wholeEntry(sweep, "rounds"); rounds > 1)
        request.rounds = rounds;
    // Beside a spec, the flag's path was made absolute.
    if (const std::string binary = sweep.aboutText("binary"); request.spec.empty() || binary.starts_with('/'))
        request.binary = binary;
    if (const int device = wholeEntry(sweep, "device index"); device > 0)
        request.device = device;
}

} // namespace

void liftRequestFromAbout(Sweep& sweep) {
    if (!sweep.about.contains("key"))
        return;
    SweepRequest request{.spec = sweep.aboutText("spec"),
                         .command = storedList(sweep, "word"),
                         .place = placementIn(sweep),
                         .shard = Shard::parse(sweep.aboutText("shard")).value_or(Shard())};
    const std::string shapes = sweep.aboutText("shapes");
    sweep.space.shapes = request.spec.empty() ? std::vector{shapes} : split(shapes, ';');
    request.folder = request.spec.empty() ? sweep.aboutText("folder") : "";

    const auto overridden = split(sweep.aboutText("overridden"), ',');
    for (const Axis& axis : sweep.axes)
        if (std::ranges::count(overridden, axis.name) > 0)
            request.axes.push_back(axis);
    if (std::ranges::count(overridden, "shape") > 0 && !shapes.empty())
        request.shapes = sweep.space.shapes;
    for (const auto& text : storedList(sweep, "cell")) {
        const auto values = split(text, '\t');
        auto& cell = request.cells.emplace_back();
        for (std::size_t axis = 0; axis < std::min(values.size(), sweep.axes.size()); ++axis)
            cell.push_back({sweep.axes[axis].name, Value::parse(values[axis])});
    }
    readMethod(sweep, request);
    if (sweep.aboutText("against origin") == "request")
        request.against = {sweep.aboutText("against spec 0"), sweep.aboutText("against source 0"),
                           storedList(sweep, "against flag"), storedList(sweep, "against revision"),
                           storedList(sweep, sideLabelsKey)};
    sweep.request = std::move(request);

    for (const char* key :
         {"key", "spec", "axes", "shapes", "overridden", "timeout", "folder", "shard", "device index"})
        sweep.about.erase(key);
    std::erase_if(sweep.about, [](const auto& entry) {
        const std::string& key = entry.first;
        return key.starts_with("word ") || key.starts_with("cell ") || key.starts_with("place ") ||
               (key.starts_with("against ") && !key.starts_with(sideLabelsKey));
    });
}

} // namespace plateau

#include "core/compare/options.h"

#include "core/report/command_words.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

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

Refusal::Refusal(const std::string& reason, Remedies remedies)
    : Error("{}{}", reason, remedyInFlags(remedies)),
      details_(std::make_shared<const std::pair<std::string, Remedies>>(reason, std::move(remedies))) {}

Refusal::Refusal(const std::string& reason) : Refusal(reason, Remedies()) {}

} // namespace plateau

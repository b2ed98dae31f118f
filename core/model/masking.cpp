#include "core/model/masking.h"

#include "core/support/error.h"
#include "core/support/secrets.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>

namespace plateau {
namespace {

void maskInPlace(std::string& text) {
    text = maskSecrets(std::string_view(text));
}

std::array<std::vector<std::string>*, 3> commandLinesOf(SweepRequest& request) {
    return {&request.command, &request.against.flags, &request.place.sbatch};
}

} // namespace

void maskSecrets(SweepRequest& request) {
    for (auto* words : commandLinesOf(request))
        *words = maskSecrets(*words);
    std::ranges::for_each(request.against.labels, maskInPlace);
}

void maskSecrets(Build& build) {
    for (auto& [name, text] : build.parts) {
        try {
            if (name.ends_with("command") || name == "flags")
                if (const auto words = splitWords(text), masked = maskSecrets(words); masked != words)
                    text = shellLine(masked);
        } catch (const Error&) { // Not a line that Plateau wrote.
            maskInPlace(text);
        }
    }
    maskInPlace(build.label);
}

void maskSecrets(Facts& facts) {
    maskInPlace(facts.reason);
    maskInPlace(facts.log);
    for (auto& [name, text] : facts.notes) // Its name may be all that gives it away.
        text = maskSecrets(fmt::format("{}: {}", name, text)).ends_with(fmt::format(": {}", maskedSecret))
                   ? std::string(maskedSecret)
                   : maskSecrets(text);
}

void maskHeader(Sweep& sweep) {
    if (sweep.request)
        maskSecrets(*sweep.request);
    for (Build& build : sweep.builds)
        maskSecrets(build);
    for (auto& [key, text] : sweep.about)
        if (key != "constraints" && key != "arguments")
            maskInPlace(text);
    for (Warning& warning : sweep.warnings)
        maskInPlace(warning.message);
}

void maskSecrets(Sweep& sweep) {
    maskHeader(sweep);
    for (Group& group : sweep.groups)
        maskInPlace(group.kernel);
    for (Axis& axis : sweep.axes)
        for (std::size_t i = 0; i < axis.values.size(); ++i)
            if (Value& value = axis.values[i]; !value.isNumber() && maskSecrets(value.text()) != value.text())
                value = Value::word(fmt::format("{} ({})", maskSecrets(value.text()), i + 1));
    std::shared_ptr<const Facts> harmless;
    for (Row& row : sweep.rows) {
        if (!row.details || row.details == harmless ||
            (row.facts().reason.empty() && row.facts().log.empty() && row.facts().notes.empty()))
            continue;
        Facts facts = row.facts();
        maskSecrets(facts);
        if (facts != row.facts())
            row.details = std::make_shared<const Facts>(std::move(facts));
        harmless = row.details;
    }
}

void unmaskSecrets(SweepRequest& request) {
    for (auto* words : commandLinesOf(request)) {
        *words = unmaskSecrets(std::move(*words));
        if (const std::string line = shellLine(*words); line.find(maskedSecret) != std::string::npos)
            throw Error("a token, password or key in `{}` was not stored; give that again in full, to "
                        "`plateau run --resume` or after "
                        "the two dashes of `plateau next`",
                        oneLine(line, 300));
    }
}

} // namespace plateau

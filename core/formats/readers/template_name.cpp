#include "core/formats/readers/template_name.h"

#include "core/support/text.h"

namespace plateau::formats {

TemplateName splitTemplate(std::string_view name) {
    const auto open = name.find('<');
    if (open == std::string_view::npos || name.find('(') < open)
        return {std::string(name)};
    TemplateName parts{std::string(trim(name.substr(0, open)))};
    int depth = 0;
    std::size_t start = open + 1;
    for (std::size_t at = open; at < name.size(); ++at) {
        depth += name[at] == '<' || name[at] == '(' ? 1 : name[at] == '>' || name[at] == ')' ? -1 : 0;
        if (depth == 0 || (depth == 1 && name[at] == ',')) {
            parts.arguments.emplace_back(trim(name.substr(start, at - start)));
            start = at + 1;
        }
        if (depth == 0)
            return parts;
    }
    return {std::string(name)};
}

} // namespace plateau::formats

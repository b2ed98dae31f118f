#include "core/formats/printed/line_buffer.h"

#include <algorithm>

namespace plateau::formats {

void LineBuffer::add(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        take_(open_.empty() ? bytes.substr(0, end) : open_.append(bytes.substr(0, end)));
        open_.clear();
        bytes.remove_prefix(end + 1);
    }
    open_.append(bytes);
    if (open_.size() > 2 * maxPrintedBytes)
        open_.erase(0, open_.size() - maxPrintedBytes);
}

void LineBuffer::finish() {
    if (!open_.empty())
        add("\n");
}

std::string visibleText(std::string_view line) {
    while (line.ends_with('\r'))
        line.remove_suffix(1);
    line.remove_prefix(line.rfind('\r') + 1);
    std::string text;
    for (auto at = line.find("\033["); at != std::string_view::npos; at = line.find("\033[")) {
        text.append(line.substr(0, at));
        line.remove_prefix(std::min(line.find_first_not_of("0123456789;?", at + 2), line.size() - 1) + 1);
    }
    return text.append(line);
}

} // namespace plateau::formats

#include "core/formats/table/cells.h"

#include "core/support/error.h"
#include "core/support/hash.h"

#include <limits>
#include <utility>

namespace plateau::formats {

void Cells::reserve(std::size_t rows) {
    if (crowded()) {
        text_.reserve(text_.size() / size() * rows + rows);
        ends_.reserve(rows);
    }
    codes_.reserve(rows);
}

void Cells::pushAny(std::string_view text) {
    if (text.empty() || crowded()) {
        codes_.push_back(text.empty() ? 0 : append(text));
        return;
    }
    const std::uint64_t key =
        text.size() <= shortBytes ? shortKey(text) : hash64(text) | std::uint64_t{1} << 63;
    Slot& slot = find(key, text);
    if (slot.code == 0)
        slot = {key, append(text)};
    codes_.push_back(slot.code);

    if (entries() * 4 > slots_.size())
        for (const Slot& old : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2)))
            if (old.code != 0)
                find(old.key, entry(old.code)) = old;
}

Cells::Slot& Cells::find(std::uint64_t key, std::string_view text) {
    for (std::size_t at = firstSlot(key);; ++at) {
        Slot& slot = slots_[at & (slots_.size() - 1)];
        if (slot.code == 0 || (slot.key == key && (text.size() <= shortBytes || entry(slot.code) == text)))
            return slot;
    }
}

std::uint32_t Cells::append(std::string_view text) {
    if (text_.size() + text.size() > std::numeric_limits<std::uint32_t>::max())
        throw Error("one column holds more than 4 GiB of text; split the file");
    text_.append(text);
    ends_.push_back(static_cast<std::uint32_t>(text_.size()));
    return entries() - 1;
}

void Cells::releaseText() {
    std::string().swap(text_);
    ends_ = std::vector<std::uint32_t>{0, 0};
}

} // namespace plateau::formats

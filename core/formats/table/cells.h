#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plateau::formats {

/// The text of one column. Equal cells share an entry, so that each spelling is only interpreted once.
class Cells {
public:
    void push(std::string_view text);

    std::size_t size() const { return codes_.size(); }
    std::string_view operator[](std::size_t row) const { return entry(codes_[row]); }
    /// The row's entry. Entry 0 is the empty cell.
    std::uint32_t code(std::size_t row) const { return codes_[row]; }
    std::uint32_t entries() const { return static_cast<std::uint32_t>(ends_.size()) - 1; }
    std::string_view entry(std::uint32_t code) const {
        return {text_.data() + ends_[code], ends_[code + 1] - ends_[code]};
    }

    /// Whether there were so many different cells that later ones got an entry each, equal or not.
    bool crowded() const { return entries() > sharedEntries; }
    bool contains(char c) const { return text_.find(c) != std::string::npos; }
    /// Frees the text once it has been interpreted. Only `size` and `code` still work.
    void releaseText();

private:
    static constexpr std::uint32_t sharedEntries = 4096;

    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t code = 0;
    };

    std::uint32_t append(std::string_view text);
    Slot& find(std::uint64_t key, std::string_view text);

    std::vector<std::uint32_t> codes_;
    std::string text_;
    std::vector<std::uint32_t> ends_{0, 0};
    std::vector<Slot> slots_ = std::vector<Slot>(16);
};

} // namespace plateau::formats

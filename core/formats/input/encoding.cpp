#include "core/formats/input/encoding.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <simdjson.h>

namespace plateau::formats {
namespace {

using namespace std::string_view_literals;

void appendUtf8(std::string& text, char32_t point) {
    const int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    constexpr std::array<char32_t, 4> leads{0, 0xc0, 0xe0, 0xf0};
    text += static_cast<char>(leads.at(trailing) | point >> (6 * trailing));
    for (int i = trailing - 1; i >= 0; --i)
        text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3f));
}

/// The code point at the start of `text` and its length, which is zero where it is malformed.
std::pair<char32_t, std::size_t> firstCharacter(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80)
        return {lead, 1};
    const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (length > text.size() || !simdjson::validate_utf8(text.data(), length))
        return {lead, 0};
    char32_t point = lead & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i)
        point = point << 6 | (static_cast<unsigned char>(text[i]) & 0x3fU);
    return {point, length};
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
    if (bytes.size() % 2 != 0)
        throw Error("the UTF-16 text is cut off inside a character; copy the file again");
    const auto unit = [&](std::size_t at) {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return static_cast<char32_t>(bigEndian ? first << 8 | second : second << 8 | first);
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        char32_t point = unit(at);
        if (point >> 10 == 0x36 && at + 2 < bytes.size() && unit(at + 2) >> 10 == 0x37)
            point = 0x10000 + ((point & 0x3ff) << 10 | (unit(at += 2) & 0x3ff));
        appendUtf8(text, point >> 11 == 0x1b ? 0xfffd : point);
    }
    return text;
}

/// Without a byte-order mark, UTF-16 shows by the zero in every other byte.
bool hasZerosAt(std::string_view head, std::size_t parity) {
    std::array<std::size_t, 2> zeros{};
    for (std::size_t i = 0; i < head.size(); ++i)
        zeros.at(i % 2) += head[i] == '\0' ? 1 : 0;
    return zeros.at(parity) * 3 > head.size() && zeros.at(1 - parity) * 20 < head.size();
}

void refuseKnownBinary(std::string_view head) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kinds{{
        {"SQLite format 3\0"sv, "a database, which is opened rather than imported"},
        {"PK\3\4", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
        {"PAR1\x15", "a Parquet file; save the table as CSV"},
        {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
        {"\3757zXZ", "packed with xz; unpack it first"},
        {"\x1f\x8b", "packed with gzip twice; unpack it first"},
        {"\xff\xfe\0\0"sv, "UTF-32 text; save it as UTF-8"},
    }};
    for (const auto& [magic, kind] : kinds)
        if (head.starts_with(magic))
            throw Error("it is {}", kind);
}

bool isStrayControl(char c) {
    return static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\t' && c != '\r' && c != '\x1b';
}

/// Works in place, since the text may be a good part of the memory in use.
void dropControls(std::string& text) {
    if (std::ranges::none_of("\r\x1b\0"sv, [&](char c) { return text.find(c) != std::string::npos; }))
        return;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\x1b' && text[at + 1] == '[')
            at = std::min(text.find_first_not_of("0123456789;", at + 2), text.size());
        else if (text[at] == '\r' && text[at + 1] != '\n')
            text[kept++] = '\n';
        else if (text[at] != '\r' && text[at] != '\0')
            text[kept++] = text[at];
    }
    text.resize(kept);
}

} // namespace

std::string decodeText(std::string bytes) {
    constexpr std::size_t headBytes = 4096;
    std::string_view head = std::string_view(bytes).substr(0, headBytes);
    refuseKnownBinary(head);
    if (head.starts_with("\xff\xfe") || hasZerosAt(head, 1))
        bytes = fromUtf16(bytes, false);
    else if (head.starts_with("\xfe\xff") || hasZerosAt(head, 0))
        bytes = fromUtf16(bytes, true);
    if (bytes.starts_with("\xef\xbb\xbf"))
        bytes.erase(0, 3);

    head = std::string_view(bytes).substr(0, headBytes);
    if (static_cast<std::size_t>(std::ranges::count_if(head, isStrayControl)) * 25 > head.size())
        throw Error("it is a binary file, not a table or JSON");
    dropControls(bytes);
    if (trim(bytes).empty())
        throw Error("it is empty");
    return validUtf8(std::move(bytes));
}

std::string validUtf8(std::string text) {
    if (simdjson::validate_utf8(text.data(), text.size()))
        return text;
    // Windows-1252 is Latin-1 but for 0x80 to 0x9f.
    constexpr std::u32string_view windows = U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
    static_assert(windows.size() == 32);
    std::string valid;
    for (std::string_view rest = text; !rest.empty();) {
        const auto [point, length] = firstCharacter(rest);
        appendUtf8(valid, length == 0 && point < 0xa0 ? windows[point - 0x80] : point);
        rest.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return valid;
}

std::string foldToAscii(std::string_view text) {
    std::string folded;
    while (!text.empty()) {
        auto [point, length] = firstCharacter(text);
        if (point >= 0xff01 && point <= 0xff5e)
            point -= 0xfee0;
        else if (point == 0xa0 || point == 0x2009 || point == 0x202f || point == 0x3000)
            point = ' ';
        else if (point == 0x2212)
            point = '-';
        else if (point == 0xb5 || point == 0x3bc || point == 0x39c)
            point = 'u';
        appendUtf8(folded, point);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return folded;
}

} // namespace plateau::formats

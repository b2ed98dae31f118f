#include "core/support/packing.h"

#include "core/support/error.h"

#include <zlib.h>

#include <charconv>

namespace plateau {

std::string toHex(std::string_view bytes) {
    std::string digits;
    digits.reserve(2 * bytes.size());
    for (const unsigned char byte : bytes) {
        digits += "0123456789abcdef"[byte >> 4];
        digits += "0123456789abcdef"[byte & 15];
    }
    return digits;
}

std::string fromHex(std::string_view digits) {
    std::string bytes(digits.size() / 2, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        unsigned char byte = 0;
        std::from_chars(digits.data() + 2 * i, digits.data() + 2 * i + 2, byte, 16);
        bytes[i] = static_cast<char>(byte);
    }
    return bytes;
}

std::string compressBytes(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string stream(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) != Z_OK)
        throw std::bad_alloc();
    stream.resize(size);
    return stream;
}

std::string expandBytes(std::string_view stream) {
    constexpr std::size_t mostBytes = 1 << 30;
    for (std::size_t room = 8 * stream.size() + 64; room <= mostBytes; room *= 4) {
        std::string bytes(room, '\0');
        uLongf size = room;
        const int result = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                                      reinterpret_cast<const Bytef*>(stream.data()), stream.size());
        if (result == Z_OK) {
            bytes.resize(size);
            return bytes;
        }
        if (result != Z_BUF_ERROR)
            break;
    }
    throw Error("the compressed data is damaged");
}

} // namespace plateau

#include "core/formats/input/unpack.h"

#include "core/formats/input/huge_pages.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "core/support/numbers.h"

#define ZLIB_CONST
#include <zlib.h>

#include <cerrno>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

namespace plateau::formats {
namespace {

constexpr std::string_view gzipMagic = "\x1f\x8b";
constexpr std::size_t blockBytes = 1 << 18;

[[noreturn]] void refuseSize(std::size_t limit) {
    throw Error("it holds more than the limit of {}; split it into several files",
                formatBytes(static_cast<double>(limit)));
}

/// Returns the unpacked size, and leaves the first `keep` bytes or a little more in `text`.
std::size_t inflateMembers(std::string_view packed, std::string& text, std::size_t keep, std::size_t limit) {
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());

    std::string block(blockBytes, '\0');
    std::size_t total = 0;
    while (true) {
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = blockBytes;
        const int state = inflate(&stream, Z_NO_FLUSH);
        if (state == Z_BUF_ERROR)
            throw Error("the gzip data is cut off; copy the file again");
        if (state != Z_OK && state != Z_STREAM_END)
            throw Error("the gzip data is damaged ({}); copy the file again",
                        stream.msg != nullptr ? stream.msg : "no cause given");
        if (total < keep)
            text.append(block, 0, blockBytes - stream.avail_out);
        total += blockBytes - stream.avail_out;
        if (total > limit)
            refuseSize(limit);
        if (state == Z_STREAM_END) {
            // `gzip >>` appends members, and tapes pad with zeros.
            if (packed.find_first_not_of('\0', packed.size() - stream.avail_in) == std::string_view::npos)
                return total;
            inflateReset(&stream);
        }
    }
}

} // namespace

std::string readBytes(const std::filesystem::path& file, std::size_t limit) {
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat facts {};
    if (!input || fstat(input.get(), &facts) != 0)
        throw Error("cannot read it: {}", systemMessage());
    if (static_cast<std::size_t>(facts.st_size) > limit)
        refuseSize(limit);

    // The spare room shows where a pipe goes on, and lets the JSON parser work in place.
    std::string bytes;
    reserveHuge(bytes, static_cast<std::size_t>(facts.st_size) + blockBytes);
    bytes.resize(bytes.capacity());
    std::size_t size = 0;
    while (const auto count = ::read(input.get(), &bytes[size], bytes.size() - size)) {
        if (count < 0 && errno != EINTR)
            throw Error("cannot read it: {}", systemMessage());
        size += count > 0 ? static_cast<std::size_t>(count) : 0;
        if (size > limit)
            refuseSize(limit);
        if (size == bytes.size())
            bytes.resize(size + blockBytes);
    }
    bytes.resize(size);
    return bytes;
}

std::string unpack(std::string bytes, std::size_t limit) {
    if (!bytes.starts_with(gzipMagic))
        return bytes;
    // A large file is measured before it is kept, so that one past the limit never takes the memory.
    constexpr std::size_t keptAtOnce = 64 << 20;
    std::string text;
    const std::size_t size = inflateMembers(bytes, text, keptAtOnce, limit);
    if (text.size() < size) {
        text.clear();
        text.reserve(size + 128);
        inflateMembers(bytes, text, size, limit);
    }
    return text;
}

} // namespace plateau::formats

#pragma once

#include "core/store/source.h"

namespace plateau::ui {

/// Where a sweep comes from, and how to read it if that is another tool's file.
struct Origin {
    Source source;
    ImportOptions options;

    static Origin stored(const std::filesystem::path& database, std::int64_t sweep) {
        return {.source = {.file = database, .isDatabase = true, .sweep = sweep}};
    }
    bool isSameSweep(const Origin& other) const {
        return source.file == other.source.file && source.sweep == other.source.sweep;
    }
};

/// One spelling for each file, so that it is listed once however it was named.
inline std::filesystem::path fullPath(const std::filesystem::path& file) {
    std::error_code problem;
    const auto full = std::filesystem::absolute(file, problem);
    return problem ? file : full.lexically_normal();
}

} // namespace plateau::ui

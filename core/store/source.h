#pragma once

#include "core/formats/import.h"

namespace plateau {

/// A SOURCE of the command line: DATABASE, DATABASE#ID, DATABASE#ID:BUILD, or a file that Plateau can import.
struct Source {
    std::filesystem::path file;
    bool isDatabase = false;
    /// Zero for the latest sweep.
    std::int64_t sweep = 0;
    /// A build's label or the start of its hash; empty for all builds.
    std::string build;
};

/// A file whose own name holds a '#' is taken as that file.
Source parseSource(const std::string& text);

/// Reads the source, and writes nothing. Of `options`, only the metric and its direction concern a database.
Sweep loadSource(const Source& source, const ImportOptions& options = {});

} // namespace plateau

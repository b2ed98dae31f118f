#pragma once

#include "core/run/execute/build_record.h"

namespace plateau {

/// Tells a command's inputs from the other files that are opened while it runs: its own products, and what an
/// editor looks at.
class CommandInputs {
public:
    /// The folders in which its code may lie.
    static std::vector<std::string> foldersOf(const Spec& spec);

    /// Adds what one of the cell's steps opened.
    void note(const protocol::CommandRun& step);
    /// Once the cell has run. Throws Error where an input has been edited.
    void settle(const Spec& spec, const Trial& trial, const std::string& binary, BuildRecord& record);

private:
    bool hasSettled(const Spec& spec, const std::string& path) const;

    Inputs read_;
    std::set<std::string> written_;
    std::set<std::string> products_;
    /// For the first build and the second: their runs, and how many of them read each file.
    std::array<std::size_t, 2> runs_{};
    std::array<std::map<std::string, std::size_t>, 2> readers_;
    /// The values that each axis, and last the shape, has had in earlier runs.
    std::vector<std::set<std::size_t>> values_;
};

} // namespace plateau

#pragma once

#include "core/formats/printed/printed_table.h"
#include "core/spec/plan.h"

namespace plateau {

/// Turns what one build's command printed into rows and their groups.
class CommandResults {
public:
    /// Lines go on in the groups of an earlier run on this side.
    CommandResults(const Spec& spec, const std::string& side, const Sweep& earlier);

    /// `printed` is as the worker found it. Each row has `facts` and its own, and each group is `blank` with
    /// what its line says. Throws HeaderError, or Error where only this cell's lines cannot be read.
    std::vector<std::pair<Group, Row>> rowsOf(const std::vector<std::string>& printed,
                                              const PlannedCell& cell, const Group& blank,
                                              const Facts& facts);

    /// What the command should have printed, for when it did not.
    std::string expectation() const;

private:
    formats::PrintedRow rowOfTimes(const std::vector<std::string>& times) const;
    Group groupOf(const formats::PrintedRow& line, const Group& blank);

    const Spec& spec_;
    formats::PrintedTableReader reader_;
    /// One for each kernel and shape so far.
    std::vector<Group> known_;
};

} // namespace plateau

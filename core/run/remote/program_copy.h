#pragma once

// A copy of this program on another machine. Each version has a folder of its own, so that no copy replaces
// what the user installed there.

#include "core/support/error.h"

namespace plateau {

/// A host has no Plateau that fits this one, and copyProgramTo would mend that.
class CopyNeeded : public Error {
public:
    CopyNeeded(const std::string& where, const std::string& why);

    std::string host;
    /// Without the remedy.
    std::string cause;
};

/// Where the copy goes, under the home folder there.
std::string copyFolder();

/// Copies `plateau` and its libraries over ssh. Call it only at the user's word. Throws Error, and leaves
/// an earlier copy as it was, where the new one does not start there.
void copyProgramTo(const std::string& host);

} // namespace plateau

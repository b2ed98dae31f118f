#pragma once

#include "core/support/error.h"
#include "core/support/process.h"

namespace plateau {

/// ssh's own exit status, where it cannot log in.
inline constexpr int sshFailed = 255;

/// Runs the shell code `script` on `host` through the system's ssh. `arguments` reach it as text, as $1 and
/// so on. Throws Error where there is no ssh, or `host` is no host's name.
Invocation overSsh(const std::string& host, const std::string& script,
                   const std::vector<std::string>& arguments);

/// The end of what ssh printed, as one line.
std::string lastWordsOf(std::string_view errors);
Error loginFailure(const std::string& host, std::string_view errors);

} // namespace plateau

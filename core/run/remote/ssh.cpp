#include "core/run/remote/ssh.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau {

Invocation overSsh(const std::string& host, const std::string& script,
                   const std::vector<std::string>& arguments) {
    const bool plain = std::ranges::all_of(host, [](char letter) {
        return isIdentifier(std::string{'a', letter}) ||
               std::string_view("-.@:/[]%+").find(letter) != std::string_view::npos;
    });
    // ssh may paste the name into the user's ProxyCommand, which is shell code.
    if (!plain || host.starts_with('-') || host.find("@-") != std::string::npos)
        throw Error("'{}' is not a host name; give one as ssh takes it, such as gpu7 or me@gpu7.example.com",
                    oneLine(host));
    if (!findProgram("ssh"))
        throw Error("there is no ssh on PATH; install openssh-client");
    // The remote login shell reads this as one line, so every word is quoted.
    std::vector<std::string> words{"sh", "-c", script, "sh"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return {{"ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=15",
             "--", host, shellLine(words)}};
}

std::string lastWordsOf(std::string_view errors) {
    return oneLine(trim(lastBytes(trim(errors), 300)), 300);
}

Error loginFailure(const std::string& host, std::string_view errors) {
    return Error("cannot log in to {0}: {1}. Check that `ssh {0}` works without asking anything", host,
                 lastWordsOf(errors));
}

} // namespace plateau

#include "core/run/remote/program_copy.h"

#include "core/run/remote/ssh.h"
#include "core/support/text.h"
#include "core/support/version.h"
#include "core/worker/compile/dependencies.h"
#include "core/worker/protocol.h"

namespace plateau {
namespace {

constexpr int doesNotStartStatus = 3;
constexpr const char* unpackScript =
    R"(set -e; to=$HOME/$1; mkdir -p "${to%/*}"; new=$(mktemp -d "$to.XXXXXX"); )"
    R"(trap 'rm -rf "$new"' EXIT; tar -xzof - -C "$new"; )"
    R"("$new/bin/plateau" --version || exit 3; rm -rf "$to"; mv "$new" "$to")";

/// A tarball in the layout of an installation, without the C and C++ runtimes, which must be the host's.
std::string packProgram() {
    namespace fs = std::filesystem;
    const fs::path program = programFolder() / "plateau";
    const TemporaryFolder stage;
    const fs::path libraries = stage.path() / "lib/plateau";
    fs::create_directories(libraries);
    fs::create_directories(stage.path() / "bin");
    fs::create_symlink(program, stage.path() / "bin/plateau");
    for (const fs::path library : filesListedIn(runProgram({{"ldd", program}}).output))
        if (fs::is_regular_file(library) && !fs::exists(libraries / library.filename()))
            fs::create_symlink(library, libraries / library.filename());
    const Finished packed = runProgram({{"tar", "-czhf", "copy.tar.gz", "bin", "lib"}, stage.path()});
    if (!packed.exit.succeeded())
        throw Error("cannot pack {}: {}", program.string(), oneLine(packed.errors));
    return readFile(stage.path() / "copy.tar.gz");
}

} // namespace

CopyNeeded::CopyNeeded(const std::string& where, const std::string& why)
    : Error("{}. To copy this one there, run: {}", why,
            shellLine({"plateau", "doctor", "--host", where, "--copy"})),
      host(where), cause(why) {}

std::string copyFolder() {
    return fmt::format(".local/share/plateau/copies/{}-{}", releaseVersion(), protocol::version);
}

void copyProgramTo(const std::string& host) {
    const Invocation unpack = overSsh(host, unpackScript, {copyFolder()});
    const std::string tarball = packProgram();
    Process ssh(unpack);
    ssh.send(tarball); // If it stops reading, its status says why.
    ssh.closeInput();
    const Finished finished = finish(ssh);
    if (finished.exit.status == sshFailed)
        throw loginFailure(host, finished.errors);
    if (finished.exit.status == doesNotStartStatus)
        throw Error("this Plateau does not start on {} ({}). That of the wheels or the bundle starts on any "
                    "Linux for x86-64 with glibc 2.28 or later",
                    host, lastWordsOf(finished.errors));
    if (!finished.exit.succeeded())
        throw Error("cannot copy Plateau to {}:~/{}: {}", host, copyFolder(), lastWordsOf(finished.errors));
}

} // namespace plateau

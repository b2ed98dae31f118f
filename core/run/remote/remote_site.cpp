#include "core/run/remote/relay.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/worker/protocol.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace plateau {
namespace {

/// As a shell has it for a program that is not there.
constexpr int notFoundStatus = 127;
/// ssh's own.
constexpr int connectionStatus = 255;

Invocation sshTo(const std::string& host, const std::string& program) {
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
    // The remote login shell reads this line, so the path goes in as a quoted argument of fixed code.
    const std::string finder =
        R"(p=$1; [ -n "$p" ] || p=$(command -v plateau) || p=$HOME/plateau/bin/plateau; exec "$p" worker --relay)";
    const std::string path = program.starts_with("~/")  ? "./" + program.substr(2)
                             : program.starts_with('-') ? "./" + program
                                                        : program;
    return {{"ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=30", "-o", "ServerAliveInterval=15",
             "--", host, shellLine({"sh", "-c", finder, "sh", path})}};
}

class RemoteSite final : public Site {
public:
    RemoteSite(const std::string& host, const std::string& program, const std::function<void()>& heartbeat)
        : name_(host), ssh_(sshTo(host, program), true) {
        greet(program, heartbeat);
        listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
    }

    std::unique_ptr<WorkerLink> start(const WorkerKind& kind) override {
        auto link = std::make_unique<Link>(*this);
        say({"start", link->number,
             !kind.script.empty() ? "script " + toHex(kind.script)
             : kind.lowPriority   ? "low"
                                  : ""});
        return link;
    }
    std::string host() const override { return host_; }
    unsigned cores() const override { return cores_; }
    std::string place(const std::string& file) override { return put(hashOf(file) + ".npy", readFile(file)); }

    std::string placeScript(const Plan& plan) override {
        const KernelSources& sources = plan.kernelSources();
        SourceFiles files = sources.files;
        files.merge(modulesBeside(sources.paths.front()));
        const std::string folder = sourcesHash(files);
        for (const auto& [path, text] : files)
            put(fmt::format("{}/{}", folder, path), text);
        return fmt::format("{}/{}/{}", folder_, folder, sources.file);
    }

private:
    struct Inbox {
        std::string output;
        std::string errors;
        std::optional<Exit> exit;
    };

    struct Link final : WorkerLink {
        explicit Link(RemoteSite& owner) : site(owner) {
            const std::scoped_lock lock(site.mutex_);
            number = ++site.lastNumber_;
            inbox = &site.inboxes_[number];
        }
        Link(const Link&) = delete;
        Link& operator=(const Link&) = delete;
        ~Link() override {
            site.say({"kill", number});
            const std::scoped_lock lock(site.mutex_);
            site.inboxes_.erase(number);
        }

        void send(const std::string& line) override { site.say({"send", number, line}); }

        bool read(int milliseconds, std::string& output, std::string& errors) override {
            std::unique_lock lock(site.mutex_);
            const auto any = [this] { return !inbox->output.empty() || !inbox->errors.empty(); };
            if (!site.changed_.wait_for(lock, std::chrono::milliseconds(milliseconds), any)) {
                site.checkConnected();
                return false;
            }
            output += std::exchange(inbox->output, "");
            errors += std::exchange(inbox->errors, "");
            return true;
        }

        std::optional<Exit> poll() override {
            const std::scoped_lock lock(site.mutex_);
            return inbox->exit;
        }

        void catchUp(const std::function<void()>& heartbeat) override {
            std::unique_lock lock(site.mutex_);
            const std::size_t ping = ++site.lastNumber_;
            lock.unlock();
            site.say({"ping", ping});
            // If no answer ever comes, ssh gives the connection up within a minute.
            for (bool answered = false; !answered; heartbeat()) {
                const std::scoped_lock check(site.mutex_);
                site.checkConnected();
                answered = site.pongs_.erase(ping) > 0;
                if (!answered)
                    site.changed_.wait_for(site.mutex_, std::chrono::milliseconds(20));
            }
        }

        RemoteSite& site;
        std::size_t number = 0;
        Inbox* inbox = nullptr;
    };

    /// The next whole line. What a login script prints comes this way too.
    std::optional<RelayLine> nextLine() {
        const auto end = ssh_.output.find('\n');
        if (end == std::string::npos)
            return std::nullopt;
        const RelayLine line = RelayLine::parse(std::string_view(ssh_.output).substr(0, end));
        ssh_.output.erase(0, end + 1);
        return line;
    }

    /// How ssh ended, once it has and all that it printed is read.
    std::optional<Exit> waitForMore() {
        const auto exit = ssh_.read(ssh_.streamsClosed() ? 1 : 20) ? std::nullopt : ssh_.poll();
        return exit && !ssh_.read(0) ? exit : std::nullopt;
    }

    std::string lastWords() const { return oneLine(trim(lastBytes(trim(ssh_.errors), 300)), 300); }

    void greet(const std::string& program, const std::function<void()>& heartbeat) {
        const std::string remedy =
            fmt::format("Make the bundle with `./run bundle`, then unpack it there with `ssh {} tar -xJ < "
                        "build/plateau-bundle.tar.xz`, or name the program with --remote-program",
                        name_);
        for (;; heartbeat()) {
            // A login script may have left its last line open.
            ssh_.output.erase(0, std::min(ssh_.output.find(relayGreeting), ssh_.output.rfind('\n') + 1));
            if (const auto line = ssh_.output.starts_with(relayGreeting) ? nextLine() : std::nullopt) {
                const auto words = split(line->text, ' ');
                if (line->number != protocol::version || words.size() != 3)
                    throw Error("the Plateau on {} speaks protocol {}, and this one {}. {}", name_,
                                line->number, protocol::version, remedy);
                cores_ = static_cast<unsigned>(std::clamp(parseNumber(words[0]).value_or(1), 1.0, 4096.0));
                host_ = fromHex(words[1]);
                folder_ = fromHex(words[2]);
                return;
            }
            const auto exit = waitForMore();
            if (exit && exit->status == connectionStatus)
                throw Error("cannot log in to {0}: {1}. Check that `ssh {0}` works without asking anything",
                            name_, lastWords());
            if (exit && exit->status == notFoundStatus)
                throw Error("{} has no {} ({}). {}", name_,
                            program.empty() ? "plateau on its PATH or in ~/plateau/bin" : program,
                            lastWords(), remedy);
            if (exit)
                throw Error("the Plateau on {} does not fit this one: it {} ({}). {}", name_,
                            exit->describe(), lastWords(), remedy);
        }
    }

    void listen(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            const auto exit = waitForMore();
            const std::scoped_lock lock(mutex_);
            while (const auto line = nextLine())
                deliver(*line);
            changed_.notify_all();
            if (exit) {
                lost_ = lastWords().empty() ? "ssh " + exit->describe() : lastWords();
                return;
            }
        }
    }

    void deliver(const RelayLine& line) {
        if (line.verb == "pong")
            pongs_.insert(line.number);
        const auto found = inboxes_.find(line.number);
        if (found == inboxes_.end())
            return;
        if (line.verb == "out")
            found->second.output += line.text + "\n";
        else if (line.verb == "err")
            found->second.errors += fromHex(line.text);
        else if (const auto words = split(line.verb == "exit" ? line.text : "", ' '); words.size() == 2)
            found->second.exit = {static_cast<int>(parseNumber(words[0]).value_or(0)),
                                  static_cast<int>(parseNumber(words[1]).value_or(0))};
    }

    void checkConnected() const {
        if (!lost_.empty())
            throw Error("the connection to {} was lost ({}). The rows so far are safe, and --resume goes on "
                        "from them",
                        name_, lost_);
    }

    void say(const RelayLine& line) {
        const std::scoped_lock lock(sending_);
        ssh_.send(line.spell());
    }

    std::string put(const std::string& name, std::string_view bytes) {
        say({"put", 0, toHex(name) + " " + toHex(bytes)});
        return folder_ + "/" + name;
    }

    std::string name_;
    std::string host_;
    std::string folder_;
    unsigned cores_ = 1;
    /// After the greeting, only the listener reads from it.
    Process ssh_;
    std::mutex sending_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::map<std::size_t, Inbox> inboxes_;
    std::set<std::size_t> pongs_;
    std::size_t lastNumber_ = 0;
    std::string lost_;
    std::jthread listener_;
};

} // namespace

std::unique_ptr<Site> openSite(const std::string& host, const std::string& program,
                               const std::function<void()>& heartbeat) {
    return host.empty() ? localSite() : std::make_unique<RemoteSite>(host, program, heartbeat);
}

} // namespace plateau

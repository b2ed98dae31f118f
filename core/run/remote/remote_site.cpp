#include "core/run/remote/program_copy.h"
#include "core/run/remote/relay.h"
#include "core/run/remote/ssh.h"
#include "core/support/clock.h"
#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/numbers.h"
#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/support/version.h"
#include "core/worker/protocol.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace plateau {
namespace {

/// As a shell has it for a program that is not there.
constexpr int notFoundStatus = 127;

Invocation startRelay(const std::string& host, const std::string& program) {
    const std::string finder =
        R"(p=$1; [ -n "$p" ] || for p in "$HOME/$2/bin/plateau" "`command -v plateau`" )"
        R"("$HOME/plateau/bin/plateau"; do [ -x "$p" ] && break; done; exec "$p" worker --relay)";
    const std::string path = program.starts_with("~/")  ? "./" + program.substr(2)
                             : program.starts_with('-') ? "./" + program
                                                        : program;
    return overSsh(host, finder, {path, copyFolder()});
}

class RemoteSite final : public Site {
public:
    RemoteSite(const std::string& host, const std::string& program, const std::function<void()>& heartbeat)
        : name_(host), ssh_(startRelay(host, program), true) {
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

    std::string lastWords() const { return lastWordsOf(ssh_.errors); }

    [[noreturn]] void refuse(const std::string& program, const std::string& cause) const {
        if (program.empty())
            throw CopyNeeded(name_, cause);
        throw Error("{}. Name another with --remote-program, or leave that out to have this one copied there",
                    cause);
    }

    void greet(const std::string& program, const std::function<void()>& heartbeat) {
        for (;; heartbeat()) {
            // A login script may have left its last line open.
            ssh_.output.erase(0, std::min(ssh_.output.find(relayGreeting), ssh_.output.rfind('\n') + 1));
            if (const auto line = ssh_.output.starts_with(relayGreeting) ? nextLine() : std::nullopt) {
                const auto words = split(line->text, ' ');
                const std::string release = words.size() == 4 ? oneLine(words[3], 40) : "an older release";
                if (line->number != protocol::version || release != releaseVersion())
                    refuse(program,
                           fmt::format("the Plateau on {} is {} (protocol {}), and this one is {} "
                                       "(protocol {})",
                                       name_, release, line->number, releaseVersion(), protocol::version));
                cores_ = static_cast<unsigned>(std::clamp(parseNumber(words[0]).value_or(1), 1.0, 4096.0));
                host_ = fromHex(words[1]);
                folder_ = fromHex(words[2]);
                return;
            }
            const auto exit = waitForMore();
            if (exit && exit->status == sshFailed)
                throw loginFailure(name_, ssh_.errors);
            if (exit && exit->status == notFoundStatus && program.empty())
                refuse(program, name_ + " has no working plateau on its PATH or in ~/plateau/bin");
            if (exit && exit->status == notFoundStatus)
                refuse(program, fmt::format("{} has no {} ({})", name_, program, lastWords()));
            if (exit)
                refuse(program, fmt::format("the Plateau on {} does not fit this one: it {} ({})", name_,
                                            exit->describe(), lastWords()));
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

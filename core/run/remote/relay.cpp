#include "core/run/remote/relay.h"

#include "core/support/error.h"
#include "core/support/numbers.h"
#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/support/version.h"
#include "core/worker/protocol.h"

#include <algorithm>
#include <iostream>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace plateau {
namespace {

class Relay {
public:
    Relay() {
        say({std::string(relayGreeting), protocol::version,
             fmt::format("{} {} {} {}", site_->cores(), toHex(site_->host()), toHex(folder_.path().string()),
                         releaseVersion())});
    }

    void obey(const RelayLine& line) {
        const auto words = line.verb == "send" ? std::vector<std::string>{} : split(line.text, ' ');
        if (line.verb == "start")
            start(line.number, words.size() == 2 ? WorkerKind{fromHex(words[1])}
                                                 : WorkerKind{.lowPriority = line.text == "low"});
        else if (line.verb == "send" && workers_.contains(line.number))
            workers_.at(line.number).link->send(line.text);
        else if (line.verb == "kill")
            workers_.erase(line.number);
        else if (line.verb == "put" && words.size() == 2)
            put(fromHex(words[0]), fromHex(words[1]));
        else if (line.verb == "ping")
            say({"pong", line.number});
    }

private:
    struct Running {
        std::unique_ptr<WorkerLink> link;
        /// Ends before the link does.
        std::jthread listener;
    };

    void say(const RelayLine& line) {
        const std::scoped_lock lock(mutex_);
        writeAll(STDOUT_FILENO, line.spell()); // If nobody listens, the input ends too.
    }

    void start(std::size_t number, const WorkerKind& kind) {
        try {
            auto link = site_->start(kind);
            std::jthread listener([this, number, own = link.get()](const std::stop_token& stop) {
                listen(number, *own, stop);
            });
            workers_.emplace(number, Running{std::move(link), std::move(listener)});
        } catch (const Error& problem) {
            say({"out", number, protocol::encode(protocol::Failure{problem.what()})});
        }
    }

    void listen(std::size_t number, WorkerLink& link, const std::stop_token& stop) {
        for (std::string output, errors; !stop.stop_requested();) {
            const auto exit = link.read(20, output, errors) ? std::nullopt : link.poll();
            const bool ended = exit && !link.read(0, output, errors);
            if (!errors.empty())
                say({"err", number, toHex(std::exchange(errors, ""))});
            for (auto end = output.find('\n'); end != std::string::npos; end = output.find('\n')) {
                say({"out", number, output.substr(0, end)});
                output.erase(0, end + 1);
            }
            if (ended)
                return say({"exit", number, fmt::format("{} {}", exit->status, exit->signal)});
        }
    }

    void put(const std::string& name, std::string_view bytes) {
        const auto relative = std::filesystem::path(name).lexically_normal();
        if (relative.empty() || relative.is_absolute() || *relative.begin() == "..")
            throw Error("the file '{}' lies outside its folder", name);
        std::filesystem::create_directories((folder_.path() / relative).parent_path());
        writeFile(folder_.path() / relative, bytes);
    }

    std::mutex mutex_;
    TemporaryFolder folder_;
    std::unique_ptr<Site> site_ = localSite();
    std::map<std::size_t, Running> workers_;
};

} // namespace

RelayLine RelayLine::parse(std::string_view line) {
    const auto take = [&line] {
        const std::string_view word = line.substr(0, line.find(' '));
        line.remove_prefix(std::min(word.size() + 1, line.size()));
        return word;
    };
    const std::string verb(take());
    const double number = std::clamp(parseNumber(take()).value_or(0), 0.0, 0x1p52);
    return {verb, static_cast<std::size_t>(number), std::string(line)};
}

std::string RelayLine::spell() const {
    return fmt::format("{} {} {}\n", verb, number, text);
}

void relay() {
    std::ios::sync_with_stdio(false);
    Relay relay;
    // A line that the end of the input cut short is no request.
    for (std::string line; std::getline(std::cin, line) && !std::cin.eof();)
        relay.obey(RelayLine::parse(line));
}

} // namespace plateau

#include "ui/models/jobs.h"

#include "ui/common/strings.h"

namespace plateau::ui {

WorkQueue& disposalQueue() {
    static WorkQueue queue;
    return queue;
}

void Jobs::cancel() {
    ++latest_;
    busy_ = false;
}

void Jobs::run(std::function<Answer()> work, Failed failed) {
    busy_ = true;
    queue_.post([this, number = ++latest_, work = std::move(work), failed = std::move(failed)] {
        if (number != latest_)
            return;
        Answer answer;
        try {
            answer = work();
        } catch (const std::exception& error) {
            answer = [failed, message = qs(error.what())] { failed(message); };
        }
        mailbox_.post([this, number, answer = std::move(answer)] {
            if (number != latest_)
                return;
            busy_ = false;
            answer();
        });
    });
}

} // namespace plateau::ui

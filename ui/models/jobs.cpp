#include "ui/models/jobs.h"

#include "ui/common/strings.h"

namespace plateau::ui {

void Jobs::cancel() {
    ++latest_;
    busy_ = false;
}

void Jobs::run(std::function<Answer()> work, Failed failed) {
    busy_ = true;
    pool_.start([this, number = ++latest_, work = std::move(work), failed = std::move(failed)] {
        if (number != latest_)
            return;
        Answer answer;
        try {
            answer = work();
        } catch (const std::exception& error) {
            answer = [failed, message = qs(error.what())] { failed(message); };
        }
        const auto deliver = [this, number, answer] {
            if (number != latest_)
                return;
            busy_ = false;
            answer();
        };
        QMetaObject::invokeMethod(&mailbox_, deliver, Qt::QueuedConnection);
    });
}

} // namespace plateau::ui

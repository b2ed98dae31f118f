#pragma once

#include "core/support/error.h"

#include <gmock/gmock.h>

namespace plateau::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// The message of the Error that `work` throws.
template <typename Work>
std::string errorOf(const Work& work) {
    try {
        work();
    } catch (const Error& problem) {
        return problem.what();
    }
    return "no error";
}

} // namespace plateau::test

#pragma once

#include "core/worker/device.h"

namespace plateau {

/// The arguments of one shape on a device, with all that is needed to reset and to verify them.
class ArgumentBuffers {
public:
    /// Allocates and fills the buffers.
    ArgumentBuffers(Device& device, std::vector<Argument> arguments, bool keepOnHost);

    double allocateMs() const { return allocateMs_; }
    double copyMs() const { return copyMs_; }

    std::vector<std::span<const std::byte>> ranges() const;

    /// Sets the launch's scalars and tensor maps, and sizes its scratch buffers. Returns the address of each
    /// argument's value.
    void** bind(const Launch& launch);
    /// Restores inout buffers and clears scratch ones, as every launch needs.
    void reset();
    void poisonOutputs();
    /// The transfers of an end-to-end launch. They need `keepOnHost`.
    void uploadInputs();
    void downloadOutputs();

    /// Takes the outputs' present contents, or their .npy files, as the right ones. Returns the tolerances in
    /// words.
    std::string adoptReference();
    /// Throws CellFailure if a launch wrote to an input or just outside a buffer.
    void checkBounds();
    /// Throws CellFailure if an output is wrong or unwritten. With `explain`, returns the worst mismatch.
    std::string checkOutputs(bool explain);

private:
    struct Slot {
        Argument argument;
        /// The data lies between two guard zones.
        DeviceMemory memory;
        std::size_t bytes = 0;
        DeviceMemory initial;
        DeviceMemory right;
        Tolerance tolerance;
        std::uint64_t checksum = 0;
        std::string hostInput;
        std::string hostOutput;
        /// The scalar, the buffer's address or the tensor map.
        std::array<std::uint64_t, tensorMapBytes / 8> value{};

        std::byte* data() const;
        bool isOutput() const {
            return argument.role == ArgumentRole::out || argument.role == ArgumentRole::inout;
        }
    };

    DeviceMemory allocate(const Slot& slot, std::size_t bytes);
    void resize(Slot& slot, std::size_t count);
    std::uint64_t checksum(const Slot& slot);

    Device& device_;
    std::vector<Slot> slots_;
    std::vector<void*> values_;
    double allocateMs_ = 0;
    double copyMs_ = 0;
};

} // namespace plateau

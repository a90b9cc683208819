#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/StreamGuard.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

struct NPUGuard : c10::DeviceGuard {
    using DeviceGuard::DeviceGuard;
    explicit NPUGuard(c10::DeviceIndex device) : DeviceGuard({c10::DeviceType::PrivateUse1, device}) {}
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
    using OptionalDeviceGuard::OptionalDeviceGuard;
    explicit OptionalNPUGuard(c10::DeviceIndex device)
        : OptionalDeviceGuard(c10::Device(c10::DeviceType::PrivateUse1, device)) {}
};

using NPUStreamGuard = c10::StreamGuard;

}  // namespace c10_npu

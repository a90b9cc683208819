// The parts of the bridge that makes Foothill PyTorch's `npu` device.
#pragma once

#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include "acl/acl_rt.h"
#include "foothill/framework.h"

namespace foothill::torch_bridge {

constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;

/// Throws with the runtime's message.
void check(aclError status);

/// It gives this thread its context on first use.
c10::Device current_device();
void register_device();

c10::Allocator* device_allocator();
c10::Allocator* pinned_allocator();
void register_allocators();

/// While one lives, the large CPU tensors that this thread makes lie in device memory, so that they can be adopted.
class DivertedAllocations {
public:
    DivertedAllocations();
    ~DivertedAllocations();
    DivertedAllocations(const DivertedAllocations&) = delete;
    DivertedAllocations& operator=(const DivertedAllocations&) = delete;

private:
    bool outer_;
};

/// Device memory with what a CPU storage holds. It takes over memory that was diverted, and copies any other.
c10::DataPtr adopt(c10::StorageImpl& storage, c10::Device device);

at::Tensor empty_tensor(c10::IntArrayRef sizes, c10::ScalarType type, c10::Device device);
void register_fallback();

/// Defines npu::npu_<name> for the installed operator of this name in snake case.
void define_operator(const std::string& name);

}  // namespace foothill::torch_bridge

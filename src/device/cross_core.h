#pragma once

#include "device/core.h"

namespace foothill::device {

/// A barrier for the vector cores of one block.
void meet_vector_cores_of_block(Core& core, Opcode opcode);

}  // namespace foothill::device

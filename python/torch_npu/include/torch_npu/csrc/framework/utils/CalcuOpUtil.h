// Glue includes this for what it brings with it.
#pragma once

#include "torch_npu/csrc/framework/utils/OpPreparation.h"

#pragma once

#include "lib/matmul/matmul_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/elementwise_scratch.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/shaped_tiling.h"

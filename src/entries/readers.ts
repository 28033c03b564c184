// `import "yuremono/readers"` corrects how babylon-mmd reads PMD and VMD files, for every loader and runtime.
import { correctReaders } from "../babylon/correctReaders.js";

correctReaders();

"""A use of each row of the table of built-in functions. The names are those of `trying.VALUES`."""

# ruff: noqa: E501

OF_ANY = """exp expm1 cbrt sin cos tan sinh cosh tanh sinc real imag conj angle arg deg2rad rad2deg atan
asinh sec csc cot sind cosd tand atand erf erfc erfcx pow2 eps abs floor ceil round fix sign
nextpow2 isnan isinf isfinite double full logical not uminus complex int8 int16 int32 int64 uint8
uint16 uint32 uint64"""
OF_SHARES = """log log1p log2 log10 sqrt realsqrt asin acos atanh asind acosd gamma gammaln lgamma psi erfinv
erfcinv"""
OF_TWO = """atan2 atan2d hypot mod rem xor max min plus minus times rdivide ldivide and or eq ne
lt le gt ge"""
ALONG = "sum prod mean median mode any all sumsq meansq cumsum cumprod cummax cummin sort flip"
OF_SHAPES = """size rows columns numel length ndims isempty isscalar isvector isrow iscolumn ismatrix
issquare nnz max min var std norm fliplr flipud vec transpose ctranspose squeeze find unique nonzeros
isreal iscomplex"""
OF_KINDS = """ischar iscell isstruct is_function_handle isnumeric isfloat islogical isbool isinteger
issparse isobject isstring iscellstr class isempty numel"""
FILLED = "zeros ones true false nan NaN NA inf Inf"
CONSTANTS = "pi e eps realmax realmin flintmax i j I J Inf NaN true false zeros ones"

OTHERS = r"""
complex(r, k) ¦ any([NaN, 0]) ¦ sum(T) ¦ sum(sum(sum(T))) ¦ cross(p, p .^ 2, 2) ¦ cross(S, S .^ 2, 2) ¦ cross(p, c) ¦ vecnorm(A) ¦ vecnorm(A, 1, 2)
center(A) ¦ zscore(r) ¦ corrcoef(r, k) ¦ quantile(r, 0.3) ¦ prctile(c, 40) ¦ gradient(r) ¦ unwrap(r * 2) ¦ fftshift(A) ¦ ifftshift(c)
fft2(A) ¦ ifft2(A) ¦ bincoeff(k + 2, 2) ¦ isprime(k) ¦ nchoosek(r, 2) ¦ primes(7 * n) ¦ [y, z] = cart2pol(r, k); ¦ [y, z] = pol2cart(r, x);
[y, z, u] = cart2sph(r, k, r); ¦ [y, z, u] = sph2cart(r, k, r); ¦ hankel(c) ¦ hankel(c, [7.25, r]) ¦ full(spdiags(S, -1:1, 3, 3))
full(spdiags(S, 0:2, 3, 5)) ¦ polyint(r) ¦ isdiag(S) ¦ conv2(A, S(1:2, :), 'same') ¦ ostrsplit(w, 'ow') ¦ mat2str(A) ¦ dec2bin(n, 4)
y = min(r(r > 9)); z = isempty(y); ¦ cell(2, n)
[y, z] = ismember(A(2, :), [A; r], 'rows'); ¦ [y, z] = ismember([r; A], A, 'rows'); ¦ factor(n * 20) ¦ str2num('2.5')
if x > 1, q = A; else, q = L; end, y = length(q);
acosh(k) ¦ factorial(k) ¦ beta(p, x) ¦ betaln(p, x) ¦ gammainc(p, x) ¦ betainc(p, x, n) ¦ besselj(n, p)
besseli(n, p) ¦ psi(1, x) ¦ psi(1, p) ¦ gcd(k, 6) ¦ lcm(k, 6) ¦ bitand(k, 2) ¦ bitor(k, 2) ¦ bitxor(k, 2)
bitshift(k, -1) ¦ nchoosek(7, n) ¦ nthroot(r, 3) ¦ merge(r > 0, r, 0) ¦ ifelse(x > 0, x, n) ¦ power(r, 2)
mtimes(S, c) ¦ mrdivide(p, S) ¦ mldivide(S, c) ¦ mpower(S, 2) ¦ bsxfun(@minus, A, r) ¦ bsxfun(@max, A, c)
mod(r, 0) ¦ mod(-k, 2) ¦ mod(0.3, 0.1) ¦ rem(-k, 2) ¦ round([0.5, -2.5, 0.49999999999999994, Inf])
real(sqrt(r)) ¦ imag(log(r)) ¦ real(log10(r)) + real(log2(r)) ¦ uint8(r * 100)
size(A, n - 1) ¦ size(r, n - 1) ¦ size(T) ¦ size(T, 3) ¦ [y, z] = size(c); ¦ [y, z, u] = size(A);
size_equal(r, k) ¦ size_equal(r, A) ¦ isa(r, 'double') ¦ isa(w, 'numeric') ¦ isequal(r, r') ¦ isequal(A, A)
isequal(w, 'a') ¦ isequal(L, L) ¦ isequal(s, s) ¦ isequal(x, n) ¦ isequal(L, x)
size(rand(2, n)) ¦ size(randn(n, 1)) ¦ rand() < 1 ¦ randi([4, 4], 1, n) ¦ randi(1) ¦ sort(randperm(n))
numel(randperm(5, n)) ¦ eye(n) ¦ eye(2, n) ¦ eye(size(A)) ¦ full(speye(n)) ¦ colon(1, n) ¦ colon(x, -1, 0)
[y, z] = meshgrid(r, c); ¦ [y, z] = ndgrid(r, c); ¦ meshgrid(r) ¦ full(sparse(k, 1:4, r)) ¦ full(sparse(2, n))
full(sparse(k, 1, r, 4, 2)) ¦ full(sparse(A)) ¦ accumarray(k', r') ¦ accumarray(k', 1, [5, 1])
accumarray([k; k]', r) ¦ linspace(x, n) ¦ linspace(x, 9, n) ¦ linspace(0, x, 1) ¦ logspace(0, x)
logspace(0, x, n) ¦ hilb(n) ¦ vander(c) ¦ toeplitz(r) ¦ toeplitz(c, [2, r])
reshape(A, 2, []) ¦ reshape(A, 1, []) ¦ reshape(A, [], 1) ¦ reshape(A, [2, 3, 2]) ¦ reshape(r, size(k'))
reshape(T, [], 2) ¦ reshape(x, 1, 1) ¦ repmat(x, 2, n) ¦ repmat(r, 2, 1) ¦ repmat(r, 1, 2) ¦ repmat(c, 1, n)
repmat(c, 2, 1) ¦ repmat(A, 2) ¦ repmat(A, [1, 1, 2]) ¦ repmat(w, 1, n) ¦ circshift(r, 1) ¦ circshift(A, -1)
circshift(A, 1, 2) ¦ circshift(A, [1, 2]) ¦ circshift(c, 1, 1) ¦ horzcat(c, A) ¦ vertcat(r, A) ¦ cat(1, r, r)
cat(3, A, A) ¦ permute(A, [2, 1]) ¦ permute(T, [3, 1, 2]) ¦ squeeze(T(1, :, :)) ¦ squeeze(T(1, 2, :))
diag(r) ¦ diag(S) ¦ diag(A, 1) ¦ diag(c, -1) ¦ diag(x) ¦ sub2ind(size(A), k, 1:4) ¦ sub2ind([3, 4], 2, n)
[y, z] = ind2sub(size(A), 3 * k); ¦ triu(A) ¦ triu(A, 1) ¦ tril(A) ¦ inverse(x) ¦ tril(A, -1) ¦ rot90(A) ¦ rot90(A, 2) ¦ blkdiag(A, c) ¦ kron(c, c)
kron(r, r) ¦ kron(A, c) ¦ repelem(r, 2) ¦ fliplr(w) ¦ fliplr(L)
sum(sum(A)) ¦ max(max(A)) ¦ sum(T, 3) ¦ sum(T, 1) ¦ sum(A, n - 1) ¦ sum(r > 0) ¦ sum([]) ¦ var(A, 1) ¦ std(A, 0, 2)
dot(r, k') ¦ dot(A, A) ¦ dot(A, A, 2) ¦ [y, z] = max(r); ¦ [y, z] = min(A); ¦ [y, z] = max(A, [], 2);
[y, z] = max([NaN, r]); ¦ [y, z] = min([NaN, NaN]); ¦ max(NaN, r) ¦ max(2, numel(r)) ¦ diff(r) ¦ diff(A) ¦ diff(r, 2)
diff(A, 1, 2) ¦ [y, z] = sort(r); ¦ [y, z] = sort([r, NaN], 'descend'); ¦ [y, z] = sort(A, 2, 'descend'); ¦ sort(L)
sort(w) ¦ fft(r) ¦ real(ifft(fft(A, 4))) ¦ filter([1, x], [2, 1], r) ¦ filter(p, 1, A) ¦ cross(p, p .^ 2)
cross(S, S .^ 2) ¦ trapz(r) ¦ trapz(k, r) ¦ cumtrapz(c) ¦ range(r) ¦ cov(c) ¦ cov(A) ¦ corr(r', k') ¦ corr(A)
corrcoef(A') ¦ issorted(r)
find(r > 0, 1) ¦ find(r > 0, 1, 'last') ¦ find(r > 9, 1) ¦ find(A, 2) ¦ [y, z, u] = find(A); ¦ [y, z] = find(r);
[y, z, u] = unique(r); ¦ [y, z, u] = unique(c); ¦ [y, z] = unique(k, 'last'); ¦ unique([A; A], 'rows') ¦ unique(L)
unique(w) ¦ union(r, k) ¦ union(c, c) ¦ intersect(k, 2:5) ¦ setdiff(1:5, k) ¦ setxor(k, 2:5) ¦ union(L, {'a'})
ismember(n, k) ¦ ismember(A, r) ¦ [y, z] = ismember(1:4, k); ¦ ismember('fig', L) ¦ [y, z] = ismember({'fig', 'a'}, L);
[y, z] = sortrows(A); ¦ sortrows(A, [-4, 1]) ¦ lookup(1:3, r) ¦ interp1(1:4, r, [x, 9]) ¦ histc(r, -2:2:4)
norm(r, 1) ¦ norm(c, Inf) ¦ norm(A, 'fro') ¦ norm(A, 1) ¦ norm(A, 'rows') ¦ norm(A, 'columns') ¦ svd(A)
[y, z, u] = svd(A); y = y * z * u'; u = abs(u); ¦ [~, y] = svd(A, 'econ'); ¦ polyval(r, A) ¦ conv(r, p) ¦ inv(x) ¦ inv(S)
inverse(S) ¦ pinv(A) ¦ det(S) ¦ trace(S) ¦ rank(A) ¦ cond(A) ¦ rcond(S) ¦ chol(S) ¦ chol(S, 'lower')
[y, z] = chol(S - 3 * eye(3)); ¦ eig(S) ¦ [y, z] = eig(S); y = abs(y); ¦ expm(S) ¦ sqrtm(S) ¦ logm(S) ¦ abs(null(A))
abs(orth(A)) ¦ issymmetric(S) ¦ polyfit(1:4, r, 2) ¦ polyder(r) ¦ poly(c) ¦ sort(real(roots([1, -3, 2])))
conv2(A, S) ¦ conv2(A, S, 'valid') ¦ [y, z] = qr(A'); ¦ [y, z, u] = qr(A', 0); ¦ [y, z] = lu(S);
sprintf('%d and %s', numel(r), w) ¦ sprintf('%5.2f,', A) ¦ sprintf('%d %s|', x, w, n) ¦ sprintf('%d %5.1f', Inf, NaN)
sprintf('%s=%*d%%\n', w, 4, n) ¦ sprintf('%g %e %x %c', x, x, 255, 'a') ¦ sprintf('a%db', []) ¦ sprintf('%s %s', 65, w)
printf('%d\n', n); fprintf('a\n'); fprintf(1, '%s', w); puts(w); fputs(stdout, w); fprintf(stderr, ''); y = 1;
disp(x); display(w); more off; format; fflush(stdout); drawnow; warning('off', 'no:such'); warning('a %d', n); y = 1;
narginchk(0, 1); nargoutchk(0, 1); error(nargchk(0, 1, nargin)); validateattributes(x, {'numeric'}, {}); y = 1;
svd_driver('gesvd', 'local'); assert(x > 1, 'no'); y = 1; ¦ try, error('a:b', 'at %d', n); catch it, y = it.message; end
try, try, print_usage(); catch it, rethrow(it); end, catch, y = x; end
strcmp(w, 'a') ¦ strcmp(L, 'pear') ¦ strcmp(x, 'a') ¦ strcmpi('PEAR', L) ¦ strncmp(w, ' Tx', 2) ¦ strncmpi(w, ' tw', n)
regexprep(w, '(\w)o', '$1$1') ¦ regexprep(L, 'a|e', '', 'once') ¦ regexp(w, 'w') ¦ regexp(w, 'o', 'once')
regexp(w, 'q', 'once') ¦ regexp(w, '\w+', 'match') ¦ regexp(w, 'o', 'split') ¦ regexp(w, 'w.', 'match', 'once')
char(k + 64) ¦ strcat(w, 'a', w) ¦ lower(w) ¦ upper(L) ¦ tolower(w) ¦ toupper(w(3)) ¦ isspace(w) ¦ isdigit(w(2)) ¦ isalpha(w)
isletter(w) ¦ isupper(w) ¦ islower(w) ¦ isalnum(w) ¦ strsplit(w) ¦ strsplit(w, 'o') ¦ strjoin(L, '\n') ¦ num2str(w)
num2str(x * 1000 / 3) ¦ num2str(n) ¦ num2str(x, '%6.3f') ¦ num2str(x / 3, 3) ¦ int2str(x) ¦ str2double('1e3') ¦ str2double(w)
strtrim(w) ¦ strtrim(L) ¦ strrep(w, 'wo', '_') ¦ strfind(w, 'wo') ¦ [y, z] = strtok(w); ¦ [y, z] = strtok(w, 'o');
strtok(w) ¦ strtok(w, 'o') ¦ blanks(n) ¦ dec2bin(n) ¦ bin2dec('101') ¦ func2str(@(a, b) a + b * x) ¦ getenv('NO_SUCH_NAME')
f = fullfile(getenv('FOLDER'), 'a.txt'); g = fopen(f, 'w'); fprintf(g, '%s\n', w); fclose(g); g = fopen(f); y = fgetl(g); fclose(g); z = fileread(f); u = [isfile(f), isfolder(f)];
struct('a', x, 'b', w) ¦ y = optimset('MaxIter', n); ¦ isfield(s, 'a') ¦ isfield(x, 'a') ¦ rmfield(s, 'a') ¦ fieldnames(s)
numfields(s) ¦ cell(1, n) ¦ num2cell(r) ¦ cell2mat({r, k}) ¦ cell2mat({r; k}) ¦ [y, z] = deal(x, r); ¦ [y, z] = deal(x);
feval(@sin, r) ¦ feval('max', r) ¦ arrayfun(@(a) a * x, A) ¦ arrayfun(@(a, b) a > b, r, k) ¦ cellfun(@numel, L)
cellfun('isempty', L) ¦ cellfun(@(a) [a, '!'], L, 'UniformOutput', false) ¦ [y, z] = arrayfun(@(a) deal(a, -a), c);
m = containers.Map(); m(w) = x; m('a') = n; remove(m, 'a'); y = keys(m); z = values(m); u = isKey(m, w) + m(w) + double(m.Count);
m = containers.Map({'a', 'b'}, [x, n]); y = m('b');
"""

EXAMPLES = [
    *(f"{name}(A + 0.25)" for name in OF_ANY.split()),
    *(f"{name}(p)" for name in OF_SHARES.split()),
    *(f"{name}(c, r)" for name in OF_TWO.split()),
    *(f"{name}({args})" for name in ALONG.split() for args in ("r", "c", "A", "A, 2", "r, 1")),
    *(f"{name}({arg})" for name in OF_SHAPES.split() for arg in "xrcA"),
    *(f"{name}({arg})" for name in OF_KINDS.split() for arg in ("r", "r > 0", "w", "L", "s")),
    *(f"{name}({args})" for name in FILLED.split() for args in ("n", "n, 1", "[1, n]", "size(A)")),
    *CONSTANTS.split(),
    *(each.strip() for line in OTHERS.strip().splitlines() for each in line.split("¦")),
]

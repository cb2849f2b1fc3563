% ex6: a spam filter. A linear SVM on which of 1,899 word stems an e-mail contains.

addpath(fullfile(fileparts(mfilename('fullpath')), '..', 'common'));
useExercise('ex6');
figures = struct();
rand('state', 0);

word_indices = processEmail(readFile(dataFile('emailSample1.txt')));
figures.word_count = numel(word_indices);
figures.first_indices = word_indices(1:5);
figures.features_set = nnz(emailFeatures(word_indices));

training = loadData('spamTrain.mat');
held_out = loadData('spamTest.mat');
model = svmTrain(training.X, training.y, 0.1, @linearKernel);
figures.training_accuracy = 100 * mean(svmPredict(model, training.X) == training.y);
figures.test_accuracy = 100 * mean(svmPredict(model, held_out.Xtest) == held_out.ytest);

vocabList = getVocabList();
[weights, order] = sort(model.w, 'descend');
printf('The strongest signs of spam\n');
for k = 1:15
  printf('  %-12s %.4f\n', vocabList{order(k)}, weights(k));
end
figures.top_words = vocabList(order(1:3));

classify = @(name) svmPredict(model, emailFeatures(processEmail(readFile(dataFile(name)))));
samples = {'emailSample1.txt'; 'emailSample2.txt'; 'spamSample1.txt'; 'spamSample2.txt'};
figures.sample_predictions = cellfun(classify, samples);

printFigures(figures);
